package dev.millrace.engine.verify;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.source.Emitter;
import dev.millrace.sdk.source.RowHasher;
import dev.millrace.sdk.source.Split;
import java.security.SecureRandom;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/** Tells the rows that are surely equal from those that have to be compared one by one. Threads may share it. */
interface Sieve {
    int SALT_BYTES = 16;
    int ROWS_PER_BUCKET = 256;
    int MIN_BUCKETS = 1 << 12;
    int MAX_BUCKETS = 1 << 16;

    RowHasher.Seed seed();

    boolean inServers();

    /** Adds a split's rows to totals that are this thread's own. */
    void sum(Pass pass, Feed feed, Split split, Buckets totals);

    /** Gives the bytes of an {@link Entry} for each of a split's rows in some buckets. */
    void collect(Pass pass, Feed feed, Split split, BitSet buckets, Consumer<byte[]> entries);

    /** With a new salt each time, no data can be such that its differences cancel. */
    static RowHasher.Seed newSeed(long estimatedRows) {
        byte[] salt = new byte[SALT_BYTES];
        new SecureRandom().nextBytes(salt);
        long buckets = Math.max(MIN_BUCKETS, Math.min(estimatedRows / ROWS_PER_BUCKET, MAX_BUCKETS));
        return new RowHasher.Seed(HexFormat.of().formatHex(salt), Integer.highestOneBit((int) buckets));
    }

    /** Gives the entries of the rows whose key's number, from {@link Encoder#putKey}, is wanted. */
    static Emitter collector(Pass pass, Feed feed, IntPredicate wanted, Consumer<byte[]> entries) {
        ByteSink bytes = new ByteSink(256);
        return pass.emitter(batch -> {
            Encoder encoder = feed.encode(batch);
            for (int row = 0; row < batch.size(); row++) {
                bytes.resize(0);
                if (wanted.test(encoder.putKey(row, bytes))) {
                    entries.accept(encoder.entry(row, bytes));
                }
            }
        });
    }
}
