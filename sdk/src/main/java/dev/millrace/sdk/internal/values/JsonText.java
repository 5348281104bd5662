package dev.millrace.sdk.internal.values;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.text.Ascii;
import dev.millrace.sdk.text.Lines;
import dev.millrace.sdk.text.TextCodec;

/** Writes JSON straight from UTF-8, with no object for each. */
public final class JsonText {
    private static final byte[] HEX = "0123456789abcdef".getBytes(US_ASCII);
    private static final String SHORT_ESCAPED = "\"\\\n\r\t";
    private static final String SHORT_ESCAPES = "\"\\nrt";

    private JsonText() {}

    public static void quote(byte[] text, int from, int to, ByteSink out) {
        out.put('"');
        for (int start = from; start < to; ) {
            int at = Ascii.findOrControl(text, start, to, '"', '\\');
            out.put(text, start, at);
            if (at < to) {
                escape(text[at], out);
            }
            start = at + 1;
        }
        out.put('"');
    }

    public static void quote(String text, ByteSink out) {
        byte[] bytes = text.getBytes(UTF_8);
        quote(bytes, 0, bytes.length, out);
    }

    /** Writes a value that is not NULL: as a number or a boolean if JSON has it as one, and otherwise as a string. */
    public static void value(Vector values, int row, TextCodec codec, ByteSink out) {
        Kind kind = values.type().kind();
        if (kind == Kind.TEXT || kind == Kind.NATIVE) {
            quote(values.bytes(), values.start(row), values.end(row), out);
            return;
        }
        boolean bare = kind.isInteger()
                || kind == Kind.BOOLEAN
                || kind == Kind.JSON
                || (kind.isFloating() && Double.isFinite(values.getDouble(row)))
                || (kind == Kind.DECIMAL && Ascii.isDigit(values.bytes()[values.end(row) - 1]));
        if (bare) {
            codec.format(values, row, out);
            return;
        }
        out.put('"');
        if (kind == Kind.BINARY) {
            // Its text starts with a backslash.
            out.put('\\');
        }
        if (kind.hasClock()) {
            isoTime(values, row, codec, out);
        } else {
            codec.format(values, row, out);
        }
        out.put('"');
    }

    /** Writes a time, with the T that ISO 8601 has after any date. */
    public static void isoTime(Vector values, int row, TextCodec codec, ByteSink out) {
        int start = out.size();
        codec.format(values, row, out);
        int space = Ascii.find(out.array(), start, out.size(), ' ', ' ');
        if (space < out.size()) {
            out.array()[space] = 'T';
        }
    }

    /** Writes a valid JSON value as it is, but on one line. */
    public static void document(Vector values, int row, ByteSink out) {
        int start = out.size();
        out.put(values.bytes(), values.start(row), values.end(row));
        // In a valid document, a line end can only be white space.
        for (int at = start; (at = Lines.nextBreak(out.array(), at, out.size())) < out.size(); ) {
            out.array()[at] = ' ';
        }
    }

    private static void escape(int letter, ByteSink out) {
        out.put('\\');
        int index = SHORT_ESCAPED.indexOf(letter);
        if (index >= 0) {
            out.put(SHORT_ESCAPES.charAt(index));
        } else {
            out.put("u00");
            out.put(HEX[letter >> 4]);
            out.put(HEX[letter & 15]);
        }
    }
}
