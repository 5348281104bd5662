package dev.millrace.sdk.source;

import java.util.BitSet;

/**
 * Hashes a scan's rows inside its server, so that a comparison has to fetch only those that may differ. Each row has a
 * cryptographic hash of a salt and of all its values' exact bytes, with NULL apart from every value. That hash also puts
 * the row in a bucket. Several threads call it at once, and all see the scan's snapshot.
 */
public interface RowHasher {
    /**
     * How to hash.
     *
     * @param salt lower-case hex digits
     * @param buckets a power of two, up to 65,536
     */
    record Seed(String salt, int buckets) {}

    /** Takes the totals of one bucket. */
    interface Totals {
        /** The sums are of two separate parts of the rows' hashes, each of 60 bits or more, modulo 2^64. */
        void add(int bucket, long rows, long firstSum, long secondSum);
    }

    /** Equal for two hashers only if rows get the same hash from both exactly when their values are the same. */
    String scheme();

    /** Gives the totals of each bucket in which a split has rows. */
    void sum(Split split, Seed seed, Totals totals);

    /** As {@link Scan#read}, but only the rows in some buckets. */
    void read(Split split, Seed seed, BitSet buckets, Emitter emitter);

    /** Has the server send about this many bytes, and drops them. The engine times it, to learn how fast the link is. */
    void download(int bytes);
}
