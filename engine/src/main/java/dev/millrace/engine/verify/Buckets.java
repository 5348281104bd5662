package dev.millrace.engine.verify;

import java.util.BitSet;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;

/**
 * Each end's count of rows by bucket, and the difference between the sums of their hashes. Sums do not depend on the
 * order of rows, and unlike an exclusive or they do not lose a row that comes twice. Threads may share it.
 */
final class Buckets {
    private static final int SOURCE_ROWS = 0;
    private static final int TARGET_ROWS = 1;
    private static final int FIRST_SUM = 2;
    private static final int SECOND_SUM = 3;
    private static final int WIDTH = 4;

    private final AtomicLongArray totals;
    private final BitSet troubled = new BitSet();

    Buckets(int count) {
        totals = new AtomicLongArray(count * WIDTH);
    }

    void add(boolean target, int bucket, long rows, long firstSum, long secondSum) {
        int at = bucket * WIDTH;
        totals.addAndGet(at + (target ? TARGET_ROWS : SOURCE_ROWS), rows);
        totals.addAndGet(at + FIRST_SUM, target ? -firstSum : firstSum);
        totals.addAndGet(at + SECOND_SUM, target ? -secondSum : secondSum);
    }

    /** Makes a bucket suspect whatever its sums are. */
    synchronized void suspect(int bucket) {
        troubled.set(bucket);
    }

    /** The buckets whose rows may differ. */
    synchronized BitSet suspects() {
        BitSet suspects = (BitSet) troubled.clone();
        for (int at = 0; at < totals.length(); at += WIDTH) {
            if (totals.get(at + SOURCE_ROWS) != totals.get(at + TARGET_ROWS)
                    || (totals.get(at + FIRST_SUM) | totals.get(at + SECOND_SUM)) != 0) {
                suspects.set(at / WIDTH);
            }
        }
        return suspects;
    }

    long rows(boolean target) {
        return rows(target, IntStream.range(0, totals.length() / WIDTH));
    }

    long rows(boolean target, IntStream buckets) {
        return buckets.mapToLong(bucket -> totals.get(bucket * WIDTH + (target ? TARGET_ROWS : SOURCE_ROWS)))
                .sum();
    }
}
