package dev.millrace.sdk.source;

import java.util.BitSet;

/**
 * Hashes a scan's rows without making batches of them, so that a comparison has to decode only those that may differ.
 * Each row has a cryptographic hash of a salt and of all its values' exact bytes, with NULL apart from every value. That
 * hash also puts the row in a bucket. Several threads call it at once, and all see the scan's snapshot.
 */
public interface RowHasher {
    /** Where rows are hashed, in the order in which the engine considers them. */
    enum Place {
        /** In the database, so that they need not be sent, and in whatever form is quickest there. */
        SERVER,
        /** In the database, in a form that other kinds of database can make too. */
        SERVER_PORTABLY,
        /** Here, in the form in which they arrive. */
        CLIENT
    }

    /**
     * How to hash.
     *
     * @param salt lower-case hex digits
     * @param buckets a power of two, up to 65,536
     */
    record Seed(String salt, int buckets) {}

    /** Takes some of a bucket's rows. */
    interface Totals {
        /** The sums are of two separate parts of the rows' hashes, each of 56 bits or more, modulo 2^64. */
        void add(int bucket, long rows, long firstSum, long secondSum);
    }

    /** Equal for two hashers of one place only if rows get the same hash from both exactly when their values are the same. */
    String scheme();

    /** Adds each row of a split to the totals, once. */
    void sum(Split split, Seed seed, Totals totals);

    /** As {@link Scan#read}, but only the rows in some buckets. */
    void read(Split split, Seed seed, BitSet buckets, Emitter emitter);

    /**
     * Has the server send about this many bytes, and drops them. The engine times it to learn how fast the link is, but
     * only for a hasher in a server.
     */
    default void download(int bytes) {}
}
