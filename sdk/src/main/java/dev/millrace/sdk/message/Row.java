package dev.millrace.sdk.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sdk.batch.Boxed;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.internal.Suggestions;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.text.TextCodec;
import java.io.StringReader;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A snapshot of one row, which stays valid for as long as it is kept. Threads may share it. */
public final class Row {
    private final List<Column> columns;
    private final List<byte @Nullable []> texts;
    private final int maxStringLength;

    /** For connectors: a row from the text of its values, each of which its column's codec can read. */
    public Row(List<Column> columns, List<byte @Nullable []> texts, int maxStringLength) {
        this.columns = columns;
        this.texts = texts;
        this.maxStringLength = maxStringLength;
    }

    public List<Column> columns() {
        return columns;
    }

    /**
     * A value as a Boolean, Long, Double, BigDecimal, String, byte[], UUID, LocalDate, LocalTime, LocalDateTime or
     * OffsetDateTime. Text beyond {@code max-string-length} is a {@link java.io.Reader}, and what has no such object, like
     * an infinite date, is its text.
     *
     * @param column its name, in any case where that is not ambiguous
     */
    public @Nullable Object get(String column) {
        int index = indexOf(column);
        byte[] text = texts.get(index);
        if (text == null) {
            return null;
        }
        DataType type = columns.get(index).type();
        Vector one = new Vector(type, 1, 0);
        Object value = TextCodec.of(type).parse(text, 0, text.length, one) == null ? Boxed.get(one, 0) : null;
        if (value instanceof String string && string.length() > maxStringLength) {
            return new StringReader(string);
        }
        return value == null ? text(column) : value;
    }

    /** A value's text, however long. */
    public @Nullable String text(String column) {
        byte[] text = texts.get(indexOf(column));
        return text == null ? null : new String(text, UTF_8);
    }

    private int indexOf(String column) {
        List<String> names = columns.stream().map(Column::name).toList();
        int index = Column.indexOf(column, names);
        if (index < 0) {
            throw new IllegalArgumentException(
                    "The row has no column " + column + ". " + Suggestions.forUnknown(column, names));
        }
        return index;
    }
}
