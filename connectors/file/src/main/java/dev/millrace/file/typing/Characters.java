package dev.millrace.file.typing;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Tests ASCII characters eight at a time, which spares the processor a wrong guess at each value's length. */
final class Characters {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101010101010101L;

    private Characters() {}

    static boolean isDigit(byte letter) {
        return (char) (letter - '0') <= 9;
    }

    /** The index of the first byte that is no digit, or {@code to}. */
    static int skipDigits(byte[] text, int from, int to) {
        int at = from;
        while (at <= text.length - Long.BYTES) {
            // XOR leaves a digit below 10, and adding 0x76 carries anything else into the top bit.
            long values = (long) LONGS.get(text, at) ^ ('0' * ONES);
            int digits = Long.numberOfTrailingZeros((values | (values + 0x76 * ONES)) & (ONES << 7)) >>> 3;
            at += digits;
            if (digits < Long.BYTES || at >= to) {
                return Math.min(to, at);
            }
        }
        while (at < to && isDigit(text[at])) {
            at++;
        }
        return at;
    }

    /** Whether eight or more bytes all have the bit that digits, hyphens and small letters have, and capitals lack. */
    static boolean hasNoCapitals(byte[] text, int from, int to) {
        long bits = (long) LONGS.get(text, to - Long.BYTES);
        for (int at = from; at < to - Long.BYTES; at += Long.BYTES) {
            bits &= (long) LONGS.get(text, at);
        }
        return (~bits & (0x20 * ONES)) == 0;
    }
}
