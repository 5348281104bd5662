package dev.millrace.engine.verify;

import dev.millrace.sdk.source.RowHasher;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;

/**
 * Some rows of one end, as a count and two sums of their hashes for each bucket. Sums do not depend on the order of rows,
 * and unlike an exclusive or they do not lose a row that comes twice. One thread fills it; several may {@link #addAll}.
 */
final class Buckets implements RowHasher.Totals {
    private static final int WIDTH = 3;

    private final long[] totals;
    private final BitSet troubled = new BitSet();

    Buckets(int count) {
        totals = new long[count * WIDTH];
    }

    @Override
    public void add(int bucket, long rows, long firstSum, long secondSum) {
        int at = bucket * WIDTH;
        totals[at] += rows;
        totals[at + 1] += firstSum;
        totals[at + 2] += secondSum;
    }

    /** Makes a bucket suspect whatever its sums are. */
    void suspect(int bucket) {
        troubled.set(bucket);
    }

    synchronized void addAll(Buckets more) {
        Arrays.setAll(totals, at -> totals[at] + more.totals[at]);
        troubled.or(more.troubled);
    }

    /** The buckets whose rows may differ from the other end's. */
    BitSet suspects(Buckets other) {
        BitSet suspects = (BitSet) troubled.clone();
        suspects.or(other.troubled);
        for (int at = 0; at < totals.length; at++) {
            if (totals[at] != other.totals[at]) {
                suspects.set(at / WIDTH);
            }
        }
        return suspects;
    }

    long rows() {
        return rows(IntStream.range(0, totals.length / WIDTH));
    }

    long rows(IntStream buckets) {
        return buckets.mapToLong(bucket -> totals[bucket * WIDTH]).sum();
    }
}
