package dev.millrace.sdk.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.change.Change;
import dev.millrace.sdk.change.ChangeSink;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.schema.Typing;
import dev.millrace.sdk.text.Utf8;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Sharer} publishes and a {@link Subscriber} takes. A replicated row has the type {@value #ROW}, is named
 * {@code table.action}, and has its values as a JSON object. It cannot be changed, so threads may share it.
 */
public final class Message {
    /** The type of a replicated row. */
    public static final String ROW = "row";

    private static final List<String> COLUMNS = List.of("id", "topic", "type", "key", "name", "value", "bytes");

    private final String id;
    private final String topic;
    private final String type;
    private final String key;
    private final String name;
    private final byte[] value;
    private final Supplier<Optional<Row>> row;

    /**
     * A message with text, which may be null.
     *
     * @param topic what it is about. The task's queue decides where it goes.
     * @param key messages with one key stay in order
     * @throws IllegalArgumentException if the topic, type, key or name is missing or empty
     */
    public Message(String topic, String type, String key, String name, @Nullable String value) {
        this(topic, type, key, name, Objects.requireNonNullElse(value, "").getBytes(UTF_8));
    }

    /** The same with any bytes, which must not change afterwards. */
    public static Message ofBytes(String topic, String type, String key, String name, byte[] value) {
        return new Message(topic, type, key, name, value);
    }

    private Message(String topic, String type, String key, String name, byte[] value) {
        this(
                "",
                required("topic", topic),
                required("type", type),
                required("key", key),
                required("name", name),
                value,
                Optional::empty);
    }

    /** For connectors: a message as it has arrived. */
    public Message(
            String id, String topic, String type, String key, String name, byte[] value, Supplier<Optional<Row>> row) {
        this.id = id;
        this.topic = topic;
        this.type = type;
        this.key = key;
        this.name = name;
        this.value = value;
        this.row = row;
    }

    /** What it has every time that it is delivered, and no other has. Empty before it is published, or if its sender gave none. */
    public String id() {
        return id;
    }

    public String topic() {
        return topic;
    }

    public String type() {
        return type;
    }

    public String key() {
        return key;
    }

    public String name() {
        return name;
    }

    /** The value as UTF-8 text; empty if it has none. */
    public String value() {
        return new String(value, UTF_8);
    }

    /** The value itself, which must not be changed. */
    public byte[] bytes() {
        return value;
    }

    /** The name up to its last point: {@code incident} for {@code incident.insert}. */
    public String table() {
        int point = name.lastIndexOf('.');
        return point < 0 ? name : name.substring(0, point);
    }

    /** The name after its last point: insert, update or delete for a row. Empty if it has no point. */
    public String action() {
        return name.indexOf('.') < 0 ? "" : name.substring(name.lastIndexOf('.') + 1);
    }

    /** A replicated row's typed values. A delete has only the key, and an update may leave out large values that stay. */
    public Optional<Row> row() {
        return row.get();
    }

    /** The shape of a table that holds messages. One whose value is not UTF-8 text has it in {@code bytes}. */
    public static Table shape(String table) {
        return new Table(
                TableName.of(table),
                COLUMNS.stream()
                        .map(column -> new Column(
                                column,
                                column.equals("bytes") ? DataType.of(Kind.BINARY) : DataType.TEXT,
                                Typing.DECLARED))
                        .toList());
    }

    public static boolean isShape(Table table) {
        return table.columnNames().equals(COLUMNS);
    }

    /** Adds it to a table of that {@link #shape}. */
    public void addTo(ChangeSink.TableSink table) {
        Batch batch = table.batch();
        boolean isText = Utf8.length(value, 0, value.length) >= 0
                && IntStream.range(0, value.length).noneMatch(at -> value[at] == 0);
        int column = 0;
        for (String field : List.of(id, topic, type, key, name)) {
            batch.column(column).data().put(field);
            batch.column(column++).endBytes();
        }
        batch.column(isText ? column : column + 1).addBytes(value, 0, value.length);
        batch.column(isText ? column + 1 : column).addNull();
        table.end(Change.INSERT);
    }

    /** Without the value, which may be confidential. */
    @Override
    public String toString() {
        return topic + " " + name + " " + key;
    }

    private static String required(String field, @Nullable String text) {
        if (text == null || text.isEmpty()) {
            throw new IllegalArgumentException("A message needs a " + field);
        }
        return text;
    }
}
