package dev.millrace.sql.postgres.copy;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.text.Ascii;

/**
 * Converts between a decimal's text and its binary form: four shorts (the count of digits, the weight of the first, the
 * sign and the scale), and then digits in base 10,000.
 */
final class Numerics {
    private static final int NEGATIVE = 0x4000;
    private static final int NAN = 0xC000;
    private static final int INFINITY = 0xD000;
    private static final int NEGATIVE_INFINITY = 0xF000;
    // No valid sign, so the server refuses the row.
    private static final int TOO_LONG = 0x1000;
    private static final int MAX_WHOLE_DIGITS = 131_072;
    private static final int MAX_SCALE = 16_383;
    private static final int HEADER_BYTES = 8;

    // What a last group of so many digits is multiplied by.
    private static final int[] PADDING = {0, 1000, 100, 10, 1};

    private Numerics() {}

    static void encode(byte[] text, int from, int to, ByteSink out) {
        boolean negative = text[from] == '-';
        int start = negative ? from + 1 : from;
        int point = text[start] > '9' ? to : Ascii.skipDigits(text, start, to);
        int scale = Math.max(0, to - point - 1);
        if (text[start] > '9' || point - start > MAX_WHOLE_DIGITS || scale > MAX_SCALE) {
            int sign =
                    text[start] == 'N' ? NAN : text[start] != 'I' ? TOO_LONG : negative ? NEGATIVE_INFINITY : INFINITY;
            Wire.LONG.set(out.reserve(HEADER_BYTES), out.size(), (long) sign << 16);
            out.resize(out.size() + HEADER_BYTES);
            return;
        }
        // The server strips zero digits from both ends, so all are sent.
        int wholeGroups = (point - start + 3) >> 2;
        int groups = wholeGroups + ((scale + 3) >> 2);
        byte[] bytes = out.reserve(HEADER_BYTES + 2 * groups);
        int at = out.size();
        Wire.LONG.set(
                bytes,
                at,
                (long) groups << 48 | (long) (wholeGroups - 1) << 32 | (negative ? (long) NEGATIVE << 16 : 0) | scale);
        at += HEADER_BYTES;
        for (int end = point - 4 * (wholeGroups - 1), first = start; first < point; first = end, end += 4, at += 2) {
            Wire.SHORT.set(bytes, at, (short) number(text, first, end));
        }
        for (int first = point + 1; first < to; first += 4, at += 2) {
            int digits = Math.min(4, to - first);
            Wire.SHORT.set(bytes, at, (short) (number(text, first, first + digits) * PADDING[digits]));
        }
        out.resize(at);
    }

    /** The value of one to four digits, from the four bytes that end with them, so as not to branch on their number. */
    private static int number(byte[] text, int from, int to) {
        if (to < Integer.BYTES) {
            return Integer.parseInt(new String(text, from, to - from, US_ASCII));
        }
        int digits = (int) Wire.INT.get(text, to - Integer.BYTES) & (0x0F0F0F0F >>> (8 * (from + 4 - to)));
        int pairs = ((digits >> 8) & 0x00FF00FF) * 10 + (digits & 0x00FF00FF);
        return (pairs >> 16) * 100 + (pairs & 0xFFFF);
    }

    static void decode(byte[] wire, int at, ByteSink out) {
        int groups = (short) Wire.SHORT.get(wire, at) & 0xFFFF;
        int weight = (short) Wire.SHORT.get(wire, at + 2);
        int sign = (short) Wire.SHORT.get(wire, at + 4) & 0xFFFF;
        int scale = (short) Wire.SHORT.get(wire, at + 6);
        if (sign > NEGATIVE) {
            out.put(sign == NAN ? "NaN" : sign == INFINITY ? "Infinity" : "-Infinity");
            return;
        }
        byte[] text = out.reserve(4 * Math.max(weight + 1, 1) + scale + 6);
        int end = out.size();
        if (sign == NEGATIVE) {
            text[end++] = '-';
        }
        int first = end;
        for (int group = 0; group <= weight; group++) {
            int value = group < groups ? (short) Wire.SHORT.get(wire, at + HEADER_BYTES + 2 * group) : 0;
            end = putGroup(value, group > 0 || value >= 1000 ? 4 : value >= 100 ? 3 : value >= 10 ? 2 : 1, text, end);
        }
        if (end == first) {
            text[end++] = '0';
        }
        if (scale > 0) {
            text[end++] = '.';
            for (int group = weight + 1, next = end; next < end + scale; group++) {
                int value =
                        group >= 0 && group < groups ? (short) Wire.SHORT.get(wire, at + HEADER_BYTES + 2 * group) : 0;
                next = putGroup(value, 4, text, next);
            }
        }
        out.resize(end + scale);
    }

    private static int putGroup(int value, int digits, byte[] text, int at) {
        for (int place = at + digits - 1, rest = value; place >= at; place--, rest /= 10) {
            text[place] = (byte) ('0' + rest % 10);
        }
        return at + digits;
    }
}
