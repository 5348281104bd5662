package dev.millrace.sdk.internal.values;

import dev.millrace.sdk.internal.Digests;
import dev.millrace.sdk.source.RowHasher;
import java.nio.ByteBuffer;
import java.security.DigestException;
import java.security.MessageDigest;
import java.util.HexFormat;

/** The salted SHA-256 of one row's bytes after another, with no object for each. For one thread. */
public final class RowDigest {
    private final byte[] salt;
    private final int buckets;
    private final MessageDigest digest;
    private final ByteBuffer hash;

    public RowDigest(RowHasher.Seed seed) {
        salt = HexFormat.of().parseHex(seed.salt());
        buckets = seed.buckets();
        digest = Digests.sha256();
        hash = ByteBuffer.allocate(digest.getDigestLength());
    }

    /** Hashes a row, and returns the bucket that its hash puts it in. */
    public int hash(byte[] row, int from, int to) {
        digest.update(salt);
        digest.update(row, from, to - from);
        try {
            digest.digest(hash.array(), 0, hash.capacity());
        } catch (DigestException impossible) {
            throw new IllegalStateException("The digest did not fit its own length", impossible);
        }
        return hash.getInt(2 * Long.BYTES) & (buckets - 1);
    }

    /** Adds the row that was last hashed to a bucket. */
    public void addTo(RowHasher.Totals totals, int bucket) {
        totals.add(bucket, 1, hash.getLong(0), hash.getLong(Long.BYTES));
    }
}
