package dev.millrace.sql.postgres.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.change.Change;
import dev.millrace.sdk.change.ChangeSink;
import dev.millrace.sdk.change.Tracked;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.text.TextCodec;
import dev.millrace.sql.postgres.copy.BinaryDecoder;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns one relation's inserts, updates and deletes into a table's changes. */
final class RowDecoder {
    private static final byte NULL = 'n';
    private static final byte UNCHANGED = 'u';
    private static final byte BINARY = 'b';
    private static final byte JSONB_VERSION = 1;

    private final Tracked table;
    private final ChangeSink sink;
    private final ChangeSink.TableSink rows;
    private final boolean defersKey;
    private final List<Column> columns;
    private final BinaryDecoder binary;
    private final TextCodec[] codecs;
    private final Kind[] kinds;
    // For each requested column, its field, or -1 if it was added later, and then the value that it gave older rows.
    private final int[] fieldOf;
    private final List<byte @Nullable []> fillings;
    private final int[] keyFields;
    private final Tuple before;
    private final Tuple after;
    private long lastNewKey;

    /**
     * One column of a relation.
     *
     * @param identifies whether an update or delete gives its old value
     */
    record Field(String name, long type, int modifier, boolean identifies) {}

    /** A decoder for a table that, if it {@code defersKey}, may have two rows with one key until a transaction ends. */
    RowDecoder(Tracked table, List<Field> fields, Map<String, String> older, boolean defersKey, ChangeSink sink) {
        this.table = table;
        this.sink = sink;
        this.defersKey = defersKey;
        rows = sink.table(table.name());
        columns = table.request().columns();
        binary = new BinaryDecoder(columns, 0);
        codecs = columns.stream().map(column -> TextCodec.of(column.type())).toArray(TextCodec[]::new);
        kinds = columns.stream().map(column -> column.type().kind()).toArray(Kind[]::new);
        List<String> names = fields.stream().map(Field::name).toList();
        fieldOf = columns.stream().map(Column::name).mapToInt(names::indexOf).toArray();
        fillings = new ArrayList<>();
        columns.stream()
                .map(column -> older.get(column.name()))
                .forEach(text -> fillings.add(text == null ? null : text.getBytes(UTF_8)));
        keyFields = table.key().stream().mapToInt(names::indexOf).toArray();
        before = new Tuple(fields.size());
        after = new Tuple(fields.size());
    }

    @SuppressWarnings("ByteBufferBackingArray") // A message wraps a whole array.
    void decode(byte type, ByteBuffer message, long transaction) {
        byte[] bytes = message.array();
        if (defersKey && type != 'I' && lastNewKey == transaction) {
            sink.reload(table.name(), "a transaction may have had two of its rows under one key");
            return;
        }
        byte form = message.get();
        if (form != 'N') {
            before.read(message);
            if (type == 'D') {
                emit(bytes, before, Change.DELETE);
                return;
            }
            message.get();
        }
        after.read(message);
        Change change = type == 'I' ? Change.INSERT : Change.UPDATE;
        if (form != 'N') {
            after.completeFrom(before);
            if (!after.sameAs(before, keyFields, bytes)) {
                emit(bytes, before, Change.DELETE);
                change = Change.MOVE;
            }
        }
        for (int field : keyFields) {
            if (after.forms[field] == UNCHANGED) {
                sink.reload(table.name(), "the log leaves out a long key");
                return;
            }
        }
        lastNewKey = change == Change.UPDATE ? lastNewKey : transaction;
        emit(bytes, after, change);
    }

    private void emit(byte[] bytes, Tuple tuple, Change change) {
        Batch batch = rows.batch();
        for (int column = 0; column < fieldOf.length; column++) {
            int field = fieldOf[column];
            byte form = field < 0 ? NULL : tuple.forms[field];
            byte[] filling = field < 0 ? fillings.get(column) : null;
            if (filling != null) {
                addText(column, filling, 0, filling.length, batch);
            } else if (form == NULL || form == UNCHANGED) {
                batch.column(column).addNull();
                if (form == UNCHANGED) {
                    rows.unchanged(column);
                }
            } else if (form == BINARY) {
                int version = kinds[column] == Kind.JSON && bytes[tuple.starts[field]] == JSONB_VERSION ? 1 : 0;
                binary.add(
                        column,
                        bytes,
                        tuple.starts[field] + version,
                        tuple.ends[field] - tuple.starts[field] - version,
                        batch);
            } else {
                addText(column, bytes, tuple.starts[field], tuple.ends[field], batch);
            }
        }
        rows.end(change);
    }

    private void addText(int column, byte[] bytes, int from, int to, Batch batch) {
        Vector out = batch.column(column);
        if (kinds[column].isBytes() && kinds[column] != Kind.BINARY && kinds[column] != Kind.UUID) {
            out.addBytes(bytes, from, to);
            return;
        }
        String problem = codecs[column].parse(bytes, from, to, out);
        if (problem != null) {
            out.addNull();
            batch.reject(batch.size(), TextCodec.reason(columns.get(column).name(), bytes, from, to, problem), null);
        }
    }

    /** Where a row's values lie in a message. */
    private static final class Tuple {
        final byte[] forms;
        final int[] starts;
        final int[] ends;

        Tuple(int fields) {
            forms = new byte[fields];
            starts = new int[fields];
            ends = new int[fields];
        }

        void read(ByteBuffer message) {
            if (message.getShort() != forms.length) {
                throw new IllegalStateException("A row in the log does not have its relation's columns");
            }
            for (int field = 0; field < forms.length; field++) {
                forms[field] = message.get();
                int length = forms[field] == NULL || forms[field] == UNCHANGED ? 0 : message.getInt();
                starts[field] = message.position();
                ends[field] = starts[field] + length;
                message.position(ends[field]);
            }
        }

        /** A large value that has not changed is left out, but the old row has it if it is part of the replica identity. */
        void completeFrom(Tuple old) {
            for (int field = 0; field < forms.length; field++) {
                if (forms[field] == UNCHANGED && old.forms[field] != NULL) {
                    forms[field] = old.forms[field];
                    starts[field] = old.starts[field];
                    ends[field] = old.ends[field];
                }
            }
        }

        boolean sameAs(Tuple other, int[] fields, byte[] bytes) {
            for (int field : fields) {
                if (forms[field] != other.forms[field]
                        || !Arrays.equals(
                                bytes, starts[field], ends[field], bytes, other.starts[field], other.ends[field])) {
                    return false;
                }
            }
            return true;
        }
    }
}
