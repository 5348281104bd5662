package dev.millrace.sql.sqlite;

import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.RawRecord;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.Typing;
import dev.millrace.sdk.source.Emitter;
import dev.millrace.sdk.source.ScanRequest;
import dev.millrace.sdk.source.SchemaChangedException;
import dev.millrace.sql.jdbc.Session;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads rows into batches. */
final class RowReader {
    private RowReader() {}

    /** Reads from all that follows FROM, and throws {@link SchemaChangedException} if a value does not fit a guessed type. */
    static void read(Session session, ScanRequest request, String from, Emitter emitter) {
        List<Column> columns = request.columns();
        List<CellReader> readers = columns.stream()
                .map(column -> new CellReader(column.name(), column.type()))
                .toList();
        // SQLite would take a name in double quotes for a string, if its column had just been renamed.
        String names = columns.stream()
                .map(column -> '`' + column.name().replace("`", "``") + '`')
                .collect(joining(", "));
        Batch last = Cursor.over(session, "SELECT " + names + " FROM " + from, cursor -> {
            Batch batch = Batch.of(request.types());
            for (long row = 0; cursor.next(); row++) {
                for (int index = 0; index < readers.size(); index++) {
                    String problem =
                            readers.get(index).read(cursor, index, cursor.storageClass(index), batch.column(index));
                    if (problem != null) {
                        misfit(request, columns.get(index), problem);
                        batch.reject(batch.size(), problem, raw(request, cursor));
                    }
                }
                batch.endRow(row);
                if (batch.isFull()) {
                    Batch full = batch;
                    batch = full.next();
                    emitter.emit(full);
                }
            }
            return batch;
        });
        if (last.size() > 0) {
            emitter.emit(last);
        }
    }

    private static void misfit(ScanRequest request, Column column, String problem) {
        if (column.typing() != Typing.DECLARED) {
            throw new SchemaChangedException("In " + request.selection().table() + ", " + problem + ".");
        }
    }

    private static RawRecord raw(ScanRequest request, Cursor cursor) throws SQLException {
        List<byte @Nullable []> values = new ArrayList<>();
        ByteSink text = new ByteSink(64);
        for (int index = 0; index < request.columns().size(); index++) {
            Cursor.StorageClass stored = cursor.storageClass(index);
            if (stored != Cursor.StorageClass.NULL) {
                CellReader.spell(cursor, index, stored, text);
            }
            values.add(stored == Cursor.StorageClass.NULL ? null : text.toArray());
        }
        return RawRecord.ofBytes(request.selection().table().toString(), values);
    }
}
