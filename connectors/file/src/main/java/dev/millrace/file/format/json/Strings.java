package dev.millrace.file.format.json;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.text.Ascii;
import java.util.HexFormat;

/** Reads JSON strings in place. */
final class Strings {
    private static final String ESCAPES = "\"\\/bfnrt";
    private static final String ESCAPED = "\"\\/\b\f\n\r\t";
    private static final int UNICODE_LENGTH = 6;

    private Strings() {}

    /** The index of the first quote, backslash or control character, or {@code to}. */
    static int skipOrdinary(byte[] text, int from, int to) {
        return Ascii.findOrControl(text, from, to, '"', '\\');
    }

    /** Adds the string whose content starts at {@code from}, and returns the index of its closing quote, or -1. */
    static int unescape(byte[] text, int from, int to, ByteSink out) {
        for (int at = from; at >= 0; ) {
            int stop = skipOrdinary(text, at, to);
            out.put(text, at, stop);
            if (stop < to && text[stop] == '"') {
                return stop;
            }
            at = stop + 1 < to && text[stop] == '\\' ? escape(text, stop, to, out) : -1;
        }
        return -1;
    }

    private static int escape(byte[] text, int at, int to, ByteSink out) {
        int index = ESCAPES.indexOf(text[at + 1]);
        if (index >= 0) {
            out.put(ESCAPED.charAt(index));
            return at + 2;
        }
        int unit = unit(text, at, to);
        if (unit < 0 || !Character.isSurrogate((char) unit)) {
            return unit < 0 ? -1 : put(unit, out, at + UNICODE_LENGTH);
        }
        int low = unit(text, at + UNICODE_LENGTH, to);
        return low >= 0 && Character.isSurrogatePair((char) unit, (char) low)
                ? put(Character.toCodePoint((char) unit, (char) low), out, at + 2 * UNICODE_LENGTH)
                : -1;
    }

    private static int put(int letter, ByteSink out, int next) {
        out.put(Character.toString(letter));
        return next;
    }

    private static int unit(byte[] text, int at, int to) {
        if (at + UNICODE_LENGTH > to || text[at] != '\\' || text[at + 1] != 'u') {
            return -1;
        }
        int unit = 0;
        for (int digit = at + 2; digit < at + UNICODE_LENGTH; digit++) {
            unit = HexFormat.isHexDigit(text[digit]) ? unit << 4 | HexFormat.fromHexDigit(text[digit]) : -1 << 16;
        }
        return unit;
    }
}
