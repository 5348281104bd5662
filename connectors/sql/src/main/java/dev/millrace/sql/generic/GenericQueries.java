package dev.millrace.sql.generic;

import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sql.generic.catalog.Features;
import dev.millrace.sql.generic.value.Cell;
import dev.millrace.sql.generic.value.SqlColumn;
import dev.millrace.sql.generic.value.Unreadable;
import dev.millrace.sql.generic.value.Values;
import dev.millrace.sql.poll.QueryDialect;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Polls through any JDBC driver. */
record GenericQueries(Features features) implements QueryDialect {
    @Override
    public List<Reader> readers(ResultSetMetaData result) throws SQLException {
        List<Reader> readers = new ArrayList<>();
        for (Cell cell : features.cells(SqlColumn.allOf(result))) {
            int index = readers.size() + 1;
            DataType type = cell.column().type();
            readers.add(new Reader(type, row -> {
                Object value = cell.read(row, index);
                if (value instanceof Unreadable odd && type.kind() == Kind.TEXT) {
                    throw new UsageException("Column " + cell.column().name() + " " + odd.problem() + ".");
                }
                return value == null ? null : QueryDialect.utf8(Values.text(value, type));
            }));
        }
        return readers;
    }
}
