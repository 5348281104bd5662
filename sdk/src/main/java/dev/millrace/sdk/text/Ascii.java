package dev.millrace.sdk.text;

import dev.millrace.sdk.batch.ByteSink;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.nio.ByteOrder;

/** Digits and words in byte arrays. */
public final class Ascii {
    /** Reads eight bytes as a long. Testing them at once spares the processor a wrong guess at each value's length. */
    static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    static final long ONES = 0x0101010101010101L;

    private Ascii() {}

    public static boolean isDigit(byte value) {
        return (char) (value - '0') <= 9;
    }

    public static int skipSpaces(byte[] text, int from, int to) {
        int at = from;
        while (at < to && text[at] == ' ') {
            at++;
        }
        return at;
    }

    public static int trimSpaces(byte[] text, int from, int to) {
        int end = to;
        while (end > from && text[end - 1] == ' ') {
            end--;
        }
        return end;
    }

    /** The index of the first of two ASCII characters in {@code text[from..to)}, or {@code to}. */
    public static int find(byte[] text, int from, int to, int first, int second) {
        return find(text, from, to, first, second, 0);
    }

    /** Like {@link #find}, but it also stops at a control character. */
    public static int findOrControl(byte[] text, int from, int to, int first, int second) {
        return find(text, from, to, first, second, ' ');
    }

    private static int find(byte[] text, int from, int to, int first, int second, int below) {
        int at = from;
        for (; at < to && at <= text.length - Long.BYTES; at += Long.BYTES) {
            long word = (long) LONGS.get(text, at);
            // A byte goes negative if it was a wanted one. A borrow can only spoil the bytes after a real match.
            long matches =
                    (((word ^ (first * ONES)) - ONES) | ((word ^ (second * ONES)) - ONES) | (word - below * ONES))
                            & ~word
                            & (ONES << 7);
            if (matches != 0) {
                return Math.min(to, at + (Long.numberOfTrailingZeros(matches) >>> 3));
            }
        }
        while (at < to && text[at] != first && text[at] != second && (text[at] & 0xFF) >= below) {
            at++;
        }
        return Math.min(at, to);
    }

    /** Whether {@code text[from..to)} starts with these bytes. */
    public static boolean startsWith(byte[] text, int from, int to, byte[] prefix) {
        if (to - from < prefix.length) {
            return false;
        }
        int difference = 0;
        for (int index = 0; index < prefix.length; index++) {
            difference |= text[from + index] ^ prefix[index];
        }
        return difference == 0;
    }

    /** The index of the first byte that is no digit, or {@code to}. */
    public static int skipDigits(byte[] text, int from, int to) {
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
    public static boolean hasNoCapitals(byte[] text, int from, int to) {
        long bits = (long) LONGS.get(text, to - Long.BYTES);
        for (int at = from; at < to - Long.BYTES; at += Long.BYTES) {
            bits &= (long) LONGS.get(text, at);
        }
        return (~bits & (0x20 * ONES)) == 0;
    }

    /** Whether the bytes spell a lower-case word, in any case. */
    public static boolean spells(byte[] text, int from, int to, String word) {
        if (to - from != word.length()) {
            return false;
        }
        for (int at = from; at < to; at++) {
            int letter = text[at] >= 'A' && text[at] <= 'Z' ? text[at] | 0x20 : text[at];
            if (letter != word.charAt(at - from)) {
                return false;
            }
        }
        return true;
    }

    /** NaN or an infinity if the bytes name one, and otherwise zero. */
    static double nonFinite(byte[] text, int from, int to) {
        if (spells(text, from, to, "nan")) {
            return Double.NaN;
        }
        int start = from < to && (text[from] == '-' || text[from] == '+') ? from + 1 : from;
        if (spells(text, start, to, "infinity") || spells(text, start, to, "inf")) {
            return text[from] == '-' ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
        }
        return 0;
    }

    /** Writes {@code unscaled} with a point before its last {@code places} digits. */
    public static void putDecimal(long unscaled, int places, ByteSink out) {
        if (unscaled == Long.MIN_VALUE) {
            out.put(BigDecimal.valueOf(unscaled, places).toPlainString());
            return;
        }
        if (unscaled < 0) {
            out.put('-');
        }
        putDigits(Math.abs(unscaled), places + 1, out);
        if (places > 0) {
            byte[] bytes = out.reserve(1);
            for (int at = out.size(); at > out.size() - places; at--) {
                bytes[at] = bytes[at - 1];
            }
            bytes[out.size() - places] = '.';
            out.resize(out.size() + 1);
        }
    }

    /** Writes a number that is not negative, with leading zeros up to {@code width}. */
    static void putDigits(long value, int width, ByteSink out) {
        int count = 1;
        for (long limit = 10; count < 19 && value >= limit; limit *= 10) {
            count++;
        }
        count = Math.max(count, width);
        byte[] bytes = out.reserve(count);
        long rest = value;
        for (int at = out.size() + count - 1; at >= out.size(); at--) {
            bytes[at] = (byte) ('0' + rest % 10);
            rest /= 10;
        }
        out.resize(out.size() + count);
    }
}
