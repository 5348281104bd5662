package dev.millrace.engine.feed.poll;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.engine.feed.outlet.Dock;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.RawRecord;
import dev.millrace.sdk.change.Change;
import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.feed.Outlet;
import dev.millrace.sdk.internal.Suggestions;
import dev.millrace.sdk.internal.values.Fields;
import dev.millrace.sdk.message.Row;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.schema.Typing;
import dev.millrace.sdk.text.TextCodec;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a poller's rows look like in one result, and how each gets to its dock. For one thread. */
final class Found {
    private final Table shape;
    private final int key;
    private final int maxStringLength;
    private final List<TextCodec> codecs;

    /** Rows that are {@code keyed} never share a key, so that it can be their table's. */
    Found(String table, List<Column> columns, Options options, boolean keyed) {
        List<String> names = columns.stream().map(Column::name).toList();
        String field = options.text(PollOptions.KEY_FIELD).orElseThrow();
        key = Column.indexOf(field, names);
        if (key < 0) {
            throw new UsageException("The query has no column " + field
                    + " to identify its rows. Name one with key-field. " + Suggestions.forUnknown(field, names));
        }
        shape = new Table(TableName.of(table), columns, keyed ? List.of(names.get(key)) : List.of(), Set.of());
        maxStringLength = options.integer(PollOptions.MAX_STRING_LENGTH).orElseThrow();
        codecs = shape.types().stream().map(TextCodec::of).toList();
    }

    Column keyColumn() {
        return shape.columns().get(key);
    }

    String key(List<byte @Nullable []> row) {
        byte[] text = row.get(key);
        if (text == null) {
            throw new MillraceException(
                    "A row of the query has NULL in " + keyColumn().name()
                            + ", so it cannot be told from others. Give it a key, leave it out of the query, or name another key-field.");
        }
        return new String(text, UTF_8);
    }

    /** Adds a key to those of a result, and refuses one that is there. */
    void requireNew(String key, Set<String> keys) {
        if (!keys.add(key)) {
            throw new UsageException("Two rows of the query have " + keyColumn().name() + " " + key
                    + ", and one would be taken for the other. Name a key-field that is unique.");
        }
    }

    /** About the memory that a row takes. */
    static long size(List<byte @Nullable []> row) {
        long bytes = 0;
        for (byte[] value : row) {
            bytes += value == null ? Integer.BYTES : 3 * Long.BYTES + value.length;
        }
        return bytes;
    }

    /** Returns false if the dock began to stop before the row was dealt with. */
    boolean deliver(List<byte @Nullable []> row, Dock dock) {
        if (!dock.takesMessages()) {
            dock.table(shape).addTexts(shape, codecs, row, Change.INSERT);
            return true;
        }
        String what = "the row with " + keyColumn().name() + " " + key(row);
        Optional<Outlet.Verdict> verdict = dock.hand(new Row(shape.columns(), row, maxStringLength), what);
        verdict.map(Outlet.Verdict::failure)
                .ifPresent(reason -> dock.bury(new RawRecord(what, 0, -1, pack(row), "\n"), reason));
        return verdict.isPresent();
    }

    /** Delivers a row that was buried. */
    static boolean revive(RawRecord record, String table, Options options, Dock dock) {
        List<Column> columns = new ArrayList<>();
        List<byte @Nullable []> row = new ArrayList<>();
        for (ByteBuffer in = ByteBuffer.wrap(record.bytes()); in.hasRemaining(); row.add(Fields.take(in))) {
            columns.add(new Column(
                    Fields.text(in), DataType.parse(Fields.text(in)).orElse(DataType.TEXT), Typing.DECLARED));
        }
        return new Found(table, columns, options, false).deliver(row, dock);
    }

    private byte[] pack(List<byte @Nullable []> row) {
        ByteSink out = new ByteSink(256);
        for (int index = 0; index < row.size(); index++) {
            Fields.put(shape.columns().get(index).name(), out);
            Fields.put(shape.columns().get(index).type().toString(), out);
            Fields.put(row.get(index), out);
        }
        return out.toArray();
    }
}
