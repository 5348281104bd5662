package dev.millrace.file.format.csv;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Finds a line end or one other ASCII character, eight bytes at a time. A line end and eight more bytes must follow the content. */
final class ByteSearch {

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101010101010101L;
    private static final long HIGH_BITS = ONES << 7;

    private ByteSearch() {}

    /** What to pass to {@link #find} for a character. */
    static long pattern(int letter) {
        return ONES * letter;
    }

    /** The index of the next LF, CR or wanted character. It also stops at 0x0C, 0x0E and 0x0F, so look at what it found. */
    static int find(byte[] bytes, int from, long pattern) {
        for (int at = from; ; at += Long.BYTES) {
            long word = (long) LONGS.get(bytes, at);
            // A byte goes negative if it was the wanted one, or if XOR with 0x0E left it below 5, as it does LF and CR
            // but not a tab. A borrow can only spoil the bytes after a real match.
            long matches = (((word ^ pattern) - ONES) | ((word ^ (0x0E * ONES)) - 5 * ONES)) & ~word & HIGH_BITS;
            if (matches != 0) {
                return at + (Long.numberOfTrailingZeros(matches) >>> 3);
            }
        }
    }
}
