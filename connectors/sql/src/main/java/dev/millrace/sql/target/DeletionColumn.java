package dev.millrace.sql.target;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.Operation;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.schema.Typing;
import dev.millrace.sdk.state.Deletes;
import dev.millrace.sdk.target.ExistingTable;
import dev.millrace.sdk.target.LoadRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Makes the time of a soft delete one more column of a load, which is NULL in every row. It is then made, added and
 * cleared for a key that comes back just as any other column would be.
 */
final class DeletionColumn {
    private static final Column COLUMN = new Column(Deletes.COLUMN, DataType.of(Kind.TIMESTAMPTZ), Typing.DECLARED);

    private DeletionColumn() {}

    /** A table that has the column keeps it right, even in a load that deletes for good or not at all. */
    static LoadRequest addTo(LoadRequest request) {
        ExistingTable existing = request.existing();
        Table table = request.table();
        if (request.deletes() == Deletes.HARD
                && (existing == null || existing.table().column(Deletes.COLUMN).isEmpty())) {
            return request;
        }
        List<Column> columns =
                Stream.concat(table.columns().stream(), Stream.of(COLUMN)).toList();
        return request.with(new Table(table.name(), columns, table.key(), table.parents()));
    }

    /** How many of a table's columns the engine's batches have. */
    static int loadedColumns(Table table) {
        return table.columns().size() - (table.column(Deletes.COLUMN).isPresent() ? 1 : 0);
    }

    /** A batch's values for each of a table's columns, in a list that may be added to. */
    static List<Vector> values(Batch batch, Table table) {
        int loaded = loadedColumns(table);
        List<Vector> vectors = new ArrayList<>();
        for (Column column : table.columns()) {
            int index = batch.operation() == Operation.DELETE
                    ? table.key().indexOf(column.name())
                    : vectors.size() < loaded ? vectors.size() : -1;
            vectors.add(index < 0 ? Vector.ofNulls(column.type(), batch.size()) : batch.column(index));
        }
        return vectors;
    }
}
