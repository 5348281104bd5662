package dev.millrace.sdk.parser;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.text.TextCodec;
import java.time.ZonedDateTime;
import java.util.HexFormat;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Takes a parser's rows. Values go in as text, and the engine reads each as its column's type. It rejects a row with a
 * value that does not fit, so a parser need not check. A column that a row does not set is NULL.
 *
 * <p>For the parser's own thread. Any method may block while the target is behind, and throws once the load has stopped.
 */
public interface Output {
    /** The index of the column of this name. If the factory declared none, it is added, with a type that is inferred. */
    int column(String name);

    /** Whether anything reads a column. A parser may leave out one that nothing does. */
    boolean wants(int column);

    /** Sets a column of the current row to the UTF-8 in {@code text[from..to)}, which is copied if need be. */
    void put(int column, Form form, byte[] text, int from, int to);

    /** Sets a column to text, a number, a boolean, bytes, a UUID or a date or time of {@code java.time}. */
    default void put(int column, @Nullable Object value) {
        if (value != null) {
            String text = value instanceof byte[] bytes
                    ? "\\x" + HexFormat.of().formatHex(bytes)
                    : (value instanceof ZonedDateTime zoned ? zoned.toOffsetDateTime() : value).toString();
            put(column, value instanceof CharSequence ? Form.TEXT : Form.LITERAL, text);
        }
    }

    default void put(int column, Form form, String text) {
        byte[] bytes = text.getBytes(UTF_8);
        put(column, form, bytes, 0, bytes.length);
    }

    /** Has the current row rejected when it ends. The first reason stands. */
    void refuseRow(String reason);

    /** Forgets the values of the current row. */
    void dropRow();

    /**
     * Ends a row that is all there is to the bytes between two offsets in the file. If the row is rejected, here or by
     * the target, those bytes are kept and can be replayed.
     */
    void endRow(long from, long to);

    /**
     * Ends a row that has no bytes of its own. If it is rejected, its values are kept.
     *
     * @param line the number by which users know the row, or 0
     */
    void endRow(long line);

    /** Keeps a record that starts at an offset as a reject, in place of the current row. */
    void reject(long offset, RejectedRecord record);

    /**
     * Hands over whole rows for good, which is the fast way for a columnar format.
     *
     * @param rows a vector for each column that is wanted, in order, of the type that the factory declared
     */
    default void add(Batch rows) {
        ByteSink text = new ByteSink(64);
        for (int row = 0; row < rows.size(); row++) {
            for (int index = 0, column = 0; index < rows.width(); index++, column++) {
                while (!wants(column)) {
                    column++;
                }
                Vector values = rows.column(index);
                if (!values.isNull(row)) {
                    text.resize(0);
                    TextCodec.of(values.type()).format(values, row, text);
                    put(column, Form.of(values.type().kind()), text.array(), 0, text.size());
                }
            }
            Optional.ofNullable(rows.rejections().get(row)).ifPresent(rejection -> refuseRow(rejection.reason()));
            endRow(0);
        }
    }

    /** Tells the user something about the file that is not a failure. A repeated notice is shown once. */
    void notice(String message);
}
