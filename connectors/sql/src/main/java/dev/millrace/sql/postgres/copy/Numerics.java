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
    private static final int PAIR_DIGITS = 8;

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
        if (sign == NEGATIVE) {
            out.put('-');
        }
        // Two groups at a time, which is what putDigits does at once.
        int group = (weight & 1) - 1;
        Ascii.putDigits(weight < 0 ? 0 : pair(wire, at, groups, group), 1, out);
        for (group += 2; group < weight; group += 2) {
            Ascii.putDigits(pair(wire, at, groups, group), PAIR_DIGITS, out);
        }
        if (scale > 0) {
            out.put('.');
            int end = out.size() + scale;
            for (group = weight + 1; out.size() < end; group += 2) {
                Ascii.putDigits(pair(wire, at, groups, group), PAIR_DIGITS, out);
            }
            out.resize(end);
        }
    }

    /** The value of a group and the next. Those that are not sent are zero. */
    private static int pair(byte[] wire, int at, int groups, int group) {
        int place = at + HEADER_BYTES + 2 * group;
        return (group >= 0 && group < groups ? 10_000 * (short) Wire.SHORT.get(wire, place) : 0)
                + (group >= -1 && group + 1 < groups ? (short) Wire.SHORT.get(wire, place + 2) : 0);
    }
}
