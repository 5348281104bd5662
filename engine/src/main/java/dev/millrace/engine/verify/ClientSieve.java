package dev.millrace.engine.verify;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.source.Split;
import java.nio.ByteBuffer;
import java.security.DigestException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.BitSet;
import java.util.function.Consumer;

/** Fetches every row and hashes it here. A row's key picks its bucket, so all rows of one key are looked at together. */
final class ClientSieve implements Sieve {
    private static final int ROWS_PER_BUCKET = 256;
    private static final int MIN_BUCKETS = 1 << 12;
    private static final int MAX_BUCKETS = 1 << 17;

    private final byte[] salt = Sieve.newSalt();
    private final int buckets;

    ClientSieve(long estimatedRows) {
        buckets = Integer.highestOneBit(
                (int) Math.max(MIN_BUCKETS, Math.min(estimatedRows / ROWS_PER_BUCKET, MAX_BUCKETS)));
    }

    @Override
    public int buckets() {
        return buckets;
    }

    @Override
    public void sum(Pass pass, Feed feed, Split split, Buckets totals) {
        feed.scan().read(split, pass.emitter(batch -> {
            try {
                sum(feed, batch, totals);
            } catch (NoSuchAlgorithmException | DigestException impossible) {
                throw new IllegalStateException("Every JVM has SHA-256", impossible);
            }
        }));
    }

    @Override
    public void collect(Pass pass, Feed feed, Split split, BitSet wanted, Consumer<byte[]> entries) {
        feed.scan().read(split, Sieve.collector(pass, feed, key -> wanted.get(bucketOf(key)), entries));
    }

    private void sum(Feed feed, Batch batch, Buckets totals) throws NoSuchAlgorithmException, DigestException {
        Encoder encoder = feed.encode(batch);
        MessageDigest digest = MessageDigest.getInstance("SHA-256");
        ByteBuffer hash = ByteBuffer.allocate(digest.getDigestLength());
        ByteSink bytes = ByteSink.of(salt.clone());
        for (int row = 0; row < batch.size(); row++) {
            bytes.resize(salt.length);
            int bucket = bucketOf(encoder.putKey(row, bytes));
            encoder.putOthers(row, bytes);
            digest.update(bytes.array(), 0, bytes.size());
            digest.digest(hash.array(), 0, hash.capacity());
            totals.add(feed.isTarget(), bucket, 1, hash.getLong(0), hash.getLong(Long.BYTES));
            if (encoder.problem(row) != null) {
                totals.suspect(bucket);
            }
        }
    }

    private int bucketOf(int key) {
        return key & (buckets - 1);
    }
}
