package dev.millrace.sql.hashing;

import dev.millrace.sdk.source.RowHasher;
import dev.millrace.sql.jdbc.Session;

/** Which bytes of a row's SHA-256 serve for what, and the query that sums them. */
public final class HashSums {
    private static final int BUCKET_BYTES = 2;
    // Seven bytes are a positive number in any database.
    private static final int SUM_BYTES = 7;

    private HashSums() {}

    /** Spells an expression for the number that some of a hash's bytes make, most significant first. */
    public interface Part {
        String of(String hash, int offset, int bytes);
    }

    public static String bucket(String hash, Part part, RowHasher.Seed seed) {
        return "(" + part.of(hash, 0, BUCKET_BYTES) + " & " + (seed.buckets() - 1) + ")";
    }

    /** Adds up the column {@code hash} of a query, which must be kept from working it out again for each use. */
    public static void add(Session session, String hashes, Part part, RowHasher.Seed seed, RowHasher.Totals totals) {
        session.query(
                "SELECT " + bucket("hash", part, seed) + ", count(*), sum(" + part.of("hash", BUCKET_BYTES, SUM_BYTES)
                        + "), sum(" + part.of("hash", BUCKET_BYTES + SUM_BYTES, SUM_BYTES) + ") FROM (" + hashes
                        + ") hashed GROUP BY 1",
                row -> {
                    totals.add(
                            row.getInt(1),
                            row.getLong(2),
                            row.getBigDecimal(3).longValue(),
                            row.getBigDecimal(4).longValue());
                    return true;
                });
    }
}
