package dev.millrace.sdk.schema;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The shape of a table, view, query or file.
 *
 * @param key the columns that identify a row; empty if there are none
 * @param parents the tables that its foreign keys refer to, itself included
 */
public record Table(TableName name, List<Column> columns, List<String> key, Set<TableName> parents) {
    public Table {
        columns = List.copyOf(columns);
        key = List.copyOf(key);
        parents = Set.copyOf(parents);
    }

    /** A table with no keys. */
    public Table(TableName name, List<Column> columns) {
        this(name, columns, List.of(), Set.of());
    }

    public List<String> columnNames() {
        return columns.stream().map(Column::name).toList();
    }

    public List<DataType> types() {
        return columns.stream().map(Column::type).toList();
    }

    /** The column of exactly this name. */
    public Optional<Column> column(String columnName) {
        return columns.stream()
                .filter(column -> column.name().equals(columnName))
                .findFirst();
    }
}
