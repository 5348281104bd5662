package dev.millrace.sdk.text;

import dev.millrace.sdk.batch.ByteSink;
import java.math.BigDecimal;

/** Digits and words in byte arrays. */
public final class Ascii {
    private static final long ONES = Words.ONES;
    private static final int WORD = 100_000_000;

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
            long word = Words.get(text, at);
            // A byte goes negative if it was a wanted one. A borrow can only spoil the bytes after a real match.
            long matches =
                    (((word ^ (first * ONES)) - ONES) | ((word ^ (second * ONES)) - ONES) | (word - below * ONES))
                            & ~word
                            & Words.HIGH_BITS;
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
        long difference = 0;
        int index = 0;
        for (; index <= prefix.length - Long.BYTES; index += Long.BYTES) {
            difference |= Words.get(text, from + index) ^ Words.get(prefix, index);
        }
        for (; index < prefix.length; index++) {
            difference |= text[from + index] ^ prefix[index];
        }
        return difference == 0;
    }

    /** The index of the first byte that is no digit, or {@code to}. */
    public static int skipDigits(byte[] text, int from, int to) {
        int at = from;
        while (at <= text.length - Long.BYTES) {
            int digits = Long.numberOfTrailingZeros(Words.nonDigits(Words.get(text, at) ^ Words.ZEROS)) >>> 3;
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
        long bits = Words.get(text, to - Long.BYTES);
        for (int at = from; at < to - Long.BYTES; at += Long.BYTES) {
            bits &= Words.get(text, at);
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
    public static void putDigits(long value, int width, ByteSink out) {
        if (value >= WORD || width > Long.BYTES) {
            putDigits(value / WORD, Math.max(1, width - Long.BYTES), out);
            putWord((int) (value % WORD), Long.BYTES, out);
        } else {
            putWord((int) value, width, out);
        }
    }

    private static void putWord(int value, int width, ByteSink out) {
        long digits = Words.digits(value);
        int count = Math.max(width, Long.BYTES - (Long.numberOfTrailingZeros(digits) >>> 3));
        Words.set(out.reserve(Long.BYTES), out.size(), (digits + Words.ZEROS) >>> (Byte.SIZE * (Long.BYTES - count)));
        out.resize(out.size() + count);
    }
}
