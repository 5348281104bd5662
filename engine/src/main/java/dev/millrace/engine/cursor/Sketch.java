package dev.millrace.engine.cursor;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.Vector;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * A set of rows in fixed memory, from which a small difference to another can be read: an invertible Bloom lookup table.
 * Each row's hash is added to one cell in each of three parts. For one thread.
 */
final class Sketch {
    private static final int PARTS = 3;
    // Enough for a difference of about 35,000 rows.
    private static final int PART_BITS = 14;
    private static final int CELLS = PARTS << PART_BITS;

    private final long[] counts = new long[CELLS];
    private final long[] sums = new long[CELLS];
    private final long[] checks = new long[CELLS];

    /** The hash of the first columns of each row. */
    static long[] hashes(Batch batch, int columns) {
        long[] hashes = new long[batch.size()];
        IntStream.range(0, columns).forEach(column -> mixIn(batch.column(column), hashes));
        return hashes;
    }

    void add(long hash) {
        add(hash, 1);
    }

    /** Uses this up to find the sorted hashes that only it has. Empty if the other has any of its own, or too many differ. */
    Optional<long[]> surplusOver(Sketch other) {
        for (int cell = 0; cell < CELLS; cell++) {
            counts[cell] -= other.counts[cell];
            sums[cell] -= other.sums[cell];
            checks[cell] -= other.checks[cell];
        }
        LongStream.Builder surplus = LongStream.builder();
        // A cell with one row shows its hash, and taking that row out leaves other cells with one.
        for (boolean found = true; found; ) {
            found = false;
            for (int cell = 0; cell < CELLS; cell++) {
                if (counts[cell] == 1 && checks[cell] == mix(sums[cell], 0)) {
                    surplus.add(sums[cell]);
                    add(sums[cell], -1);
                    found = true;
                }
            }
        }
        return IntStream.range(0, CELLS).allMatch(cell -> (counts[cell] | sums[cell] | checks[cell]) == 0)
                ? Optional.of(surplus.build().sorted().toArray())
                : Optional.empty();
    }

    private void add(long hash, int times) {
        long check = mix(hash, 0);
        for (int part = 0; part < PARTS; part++) {
            int cell = (part << PART_BITS) | ((int) (hash >>> (part * PART_BITS)) & ((1 << PART_BITS) - 1));
            counts[cell] += times;
            sums[cell] += times * hash;
            checks[cell] += times * check;
        }
    }

    private static void mixIn(Vector values, long[] hashes) {
        boolean bytes = values.type().kind().isBytes();
        for (int row = 0; row < hashes.length; row++) {
            long hash = mix(hashes[row], values.isNull(row) ? -1 : bytes ? values.end(row) - values.start(row) : 0);
            if (bytes) {
                for (int at = values.start(row); at < values.end(row); at++) {
                    hash = mix(hash, values.bytes()[at]);
                }
            } else if (!values.isNull(row)) {
                hash = mix(hash, values.getLong(row));
            }
            hashes[row] = hash;
        }
    }

    /** A step of SplitMix64, in which every bit of the input reaches every bit of the result. */
    private static long mix(long hash, long value) {
        long mixed = (hash ^ value) + 0x9E3779B97F4A7C15L;
        mixed = (mixed ^ (mixed >>> 30)) * 0xBF58476D1CE4E5B9L;
        mixed = (mixed ^ (mixed >>> 27)) * 0x94D049BB133111EBL;
        return mixed ^ (mixed >>> 31);
    }
}
