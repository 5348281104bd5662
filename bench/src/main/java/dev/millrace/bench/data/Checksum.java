package dev.millrace.bench.data;

import org.jspecify.annotations.Nullable;

/** Sums a hash of each row, so the order of rows does not matter, while that of a row's values does. */
public record Checksum(long rows, long sum) {
    public static final Checksum EMPTY = new Checksum(0, 0);

    /** Adds a row whose values are spelled as in the CSV file. */
    public Checksum plus(@Nullable String[] row) {
        long hash = 0;
        for (String value : row) {
            hash = mix(hash, value == null ? -1 : value.length());
            for (int index = 0; value != null && index < value.length(); index++) {
                hash = mix(hash, value.charAt(index));
            }
        }
        return new Checksum(rows + 1, sum + mix(hash, 0));
    }

    Checksum merge(Checksum other) {
        return new Checksum(rows + other.rows, sum + other.sum);
    }

    // The shift makes the hash non-linear. Without it, values swapped between rows could cancel in the sum.
    private static long mix(long hash, int value) {
        long product = (hash + value + 2) * 0x9E3779B97F4A7C15L;
        return product ^ (product >>> 29);
    }
}
