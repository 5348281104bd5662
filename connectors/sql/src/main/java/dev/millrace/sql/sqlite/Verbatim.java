package dev.millrace.sql.sqlite;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sdk.batch.Vector;
import java.util.HexFormat;

/**
 * The text of a value that goes from one SQLite file to another with its storage class. It is a SQL literal in which
 * nothing is escaped: {@code 1}, {@code 1.0}, {@code 'text'} or {@code x'00ff'}.
 */
final class Verbatim {
    private Verbatim() {}

    static void putNumber(Number number, Vector out) {
        out.data().put(number.toString());
        out.endBytes();
    }

    static void putText(byte[] text, Vector out) {
        out.data().put('\'');
        out.data().put(text);
        out.data().put('\'');
        out.endBytes();
    }

    static void putBlob(byte[] blob, Vector out) {
        out.data().put("x'" + HexFormat.of().formatHex(blob) + "'");
        out.endBytes();
    }

    /** The value as the driver binds it. */
    static Object read(Vector values, int row) {
        byte[] bytes = values.bytes();
        int start = values.start(row);
        int length = values.end(row) - start;
        if (bytes[start] == '\'') {
            return new String(bytes, start + 1, length - 2, UTF_8);
        }
        String text = new String(bytes, start, length, US_ASCII);
        if (bytes[start] == 'x') {
            return HexFormat.of().parseHex(text, 2, length - 1);
        }
        return text.contains(".") || text.endsWith("Infinity")
                ? (Object) Double.valueOf(text)
                : (Object) Long.valueOf(text);
    }
}
