package dev.millrace.bus.send;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.internal.values.Fields;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.target.Scope;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * What a flow remembers of a row that it has sent, so that a later load can tell what has changed or gone.
 *
 * @param digest of its schema and value; empty if it was sent in part
 * @param witnesses a checksum for each value that could be a cursor
 * @param filter the {@link Scope#name} of the filter that it met, or empty
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record SentRow(byte[] digest, byte[] witnesses, List<byte @Nullable []> key, String filter) {
    static SentRow read(byte[] stored, int keyColumns) {
        List<byte @Nullable []> fields = Fields.split(stored);
        int end = 2 + keyColumns;
        return new SentRow(
                requireNonNull(fields.get(0)),
                requireNonNull(fields.get(1)),
                fields.subList(2, end),
                fields.size() > end ? new String(requireNonNull(fields.get(end)), UTF_8) : "");
    }

    static SentRow of(byte[] digest, Table table, Batch batch, int row, List<@Nullable String> key, String filter) {
        ByteSink witnesses = new ByteSink(32);
        for (int column = 0; column < table.columns().size(); column++) {
            Kind kind = table.columns().get(column).type().kind();
            if ((!kind.isBytes() || kind == Kind.DECIMAL)
                    && !batch.column(column).isNull(row)) {
                Fields.putLength(witness(table.columns().get(column), batch.column(column), row), witnesses);
            }
        }
        List<byte @Nullable []> texts = new ArrayList<>();
        key.forEach(text -> texts.add(text == null ? null : text.getBytes(UTF_8)));
        return new SentRow(digest, witnesses.toArray(), texts, filter);
    }

    byte[] write() {
        List<byte @Nullable []> fields = new ArrayList<>(List.of(digest, witnesses));
        fields.addAll(key);
        fields.add(filter.getBytes(UTF_8));
        return Fields.join(fields);
    }

    /** Whether it is sure to be inside a filter. Its values are not kept, so only having met that filter shows it. */
    boolean isWithin(@Nullable Scope scope) {
        return scope == null || (!scope.name().isEmpty() && filter.equals(scope.name()));
    }

    /** Whether it had this value in a column, as far as that is known. */
    boolean had(Column column, Vector values, int row) {
        int wanted = witness(column, values, row);
        boolean found = column.type().kind().isBytes() && column.type().kind() != Kind.DECIMAL;
        for (ByteBuffer in = ByteBuffer.wrap(witnesses); !found && in.hasRemaining(); ) {
            found = in.getInt() == wanted;
        }
        return found;
    }

    private static int witness(Column column, Vector values, int row) {
        if (!column.type().kind().isBytes()) {
            return column.name().hashCode() + Long.hashCode(values.getLong(row));
        }
        CRC32C sum = new CRC32C();
        sum.update(values.bytes(), values.start(row), values.end(row) - values.start(row));
        return column.name().hashCode() + (int) sum.getValue();
    }
}
