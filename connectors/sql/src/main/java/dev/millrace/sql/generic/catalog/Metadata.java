package dev.millrace.sql.generic.catalog;

import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.schema.Typing;
import dev.millrace.sql.generic.value.SqlColumn;
import dev.millrace.sql.jdbc.Session;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a driver says about tables, each of which is named with its schema. */
public record Metadata(Session session, Features features) {
    /**
     * Something that has rows.
     *
     * @param kind the driver's word for it, in lower case
     */
    public record Listed(TableName name, String kind, String comment) {
        public boolean isTable() {
            return kind.equals("table") || kind.equals("base table");
        }
    }

    /** What only the catalogue knows about a column. Text is empty where there is none. */
    public record Details(
            boolean nullable, boolean generated, boolean numbersItself, String fallback, String comment) {}

    /** A primary key, which has no columns if the table has none. */
    public record Key(String name, List<String> columns) {}

    /** The tables and views of every schema, apart from the standard's own. */
    public List<Listed> all() {
        return list(null, null).stream()
                .filter(each -> !each.name().schema().equalsIgnoreCase("information_schema"))
                .filter(each -> !each.kind().matches(".*(system|index|sequence|temporary).*"))
                .toList();
    }

    public Optional<Listed> find(TableName table) {
        return list(schemaOf(table), table.name()).stream()
                .filter(each -> each.name().equals(table))
                .findFirst();
    }

    /** The names of a schema's tables, indexes and foreign keys. */
    public Set<TableName> namesIn(String schema) {
        Set<String> names = new HashSet<>();
        for (Listed each : all()) {
            if (each.isTable() && each.name().schema().equals(schema)) {
                names.add(each.name().name());
                names.addAll(indexes(each.name(), row -> text(row, "INDEX_NAME")));
                importedKeys(each.name()).forEach(key -> names.add(key.name()));
            }
        }
        return names.stream().map(name -> new TableName(schema, name)).collect(Collectors.toSet());
    }

    /** The names of a schema's routines. */
    public Set<String> routines(String schema) {
        Set<String> names = new TreeSet<>();
        if (!schema.isEmpty()) {
            names.addAll(read(
                    metadata -> metadata.getProcedures(features.catalog(), pattern(metadata, schema), "%"),
                    row -> text(row, "PROCEDURE_NAME")));
        }
        return names;
    }

    public boolean hasSchema(String schema) {
        return read(DatabaseMetaData::getSchemas, row -> row.getString("TABLE_SCHEM"))
                .contains(schema);
    }

    /** A table's columns, with its key and the tables that it refers to. */
    public Table describe(TableName table, List<SqlColumn> columns) {
        Map<String, Details> details = details(table);
        List<Column> described = new ArrayList<>();
        for (SqlColumn column : columns) {
            Details known = details.get(column.name());
            described.add(new Column(
                    column.name(),
                    column.type(),
                    Typing.DECLARED,
                    known == null || known.nullable(),
                    known != null && known.generated(),
                    null));
        }
        return new Table(
                table,
                described,
                key(table).columns(),
                importedKeys(table).stream().map(Reference::parent).collect(Collectors.toSet()));
    }

    public Map<String, Details> details(TableName table) {
        Map<String, Details> details = new LinkedHashMap<>();
        read(
                metadata -> metadata.getColumns(
                        features.catalog(), pattern(metadata, schemaOf(table)), pattern(metadata, table.name()), "%"),
                row -> {
                    // In the order of the result, since a driver may stream the default.
                    TableName owner = nameIn(row);
                    String name = row.getString("COLUMN_NAME");
                    boolean nullable = row.getInt("NULLABLE") != DatabaseMetaData.columnNoNulls;
                    String comment = text(row, "REMARKS");
                    String fallback = text(row, "COLUMN_DEF").strip();
                    boolean numbered = isYes(row, "IS_AUTOINCREMENT");
                    if (owner.equals(table)) {
                        details.put(
                                name,
                                new Details(
                                        nullable,
                                        !numbered && isYes(row, "IS_GENERATEDCOLUMN"),
                                        numbered,
                                        fallback,
                                        comment));
                    }
                    return name;
                });
        return details;
    }

    public Key key(TableName table) {
        Map<Integer, String> columns = new TreeMap<>();
        List<String> names =
                read(metadata -> metadata.getPrimaryKeys(features.catalog(), schemaOf(table), table.name()), row -> {
                    if (!nameIn(row).equals(table)) {
                        return "";
                    }
                    columns.put(row.getInt("KEY_SEQ"), row.getString("COLUMN_NAME"));
                    return text(row, "PK_NAME");
                });
        return new Key(
                names.stream().filter(name -> !name.isEmpty()).findFirst().orElse(""), List.copyOf(columns.values()));
    }

    /** The table's own foreign keys. */
    public List<Reference> importedKeys(TableName table) {
        return over(
                metadata -> metadata.getImportedKeys(features.catalog(), schemaOf(table), table.name()),
                Reference::allOf);
    }

    /** The foreign keys that point at the table. */
    public List<Reference> exportedKeys(TableName table) {
        return over(
                metadata -> metadata.getExportedKeys(features.catalog(), schemaOf(table), table.name()),
                Reference::allOf);
    }

    public boolean hasIndex(TableName table, String index) {
        return indexes(table, row -> text(row, "INDEX_NAME")).contains(index);
    }

    /** Reads each row of {@link DatabaseMetaData#getIndexInfo}. */
    public <T> List<T> indexes(TableName table, Session.Call<ResultSet, T> reader) {
        return read(
                metadata -> metadata.getIndexInfo(features.catalog(), schemaOf(table), table.name(), false, true),
                reader);
    }

    /** Reads each row of an answer. A question that the driver does not support has none. */
    public <T> List<T> read(Session.Call<DatabaseMetaData, ResultSet> question, Session.Call<ResultSet, T> reader) {
        return over(question, rows -> {
            List<T> all = new ArrayList<>();
            while (rows.next()) {
                all.add(reader.apply(rows));
            }
            return all;
        });
    }

    static String text(ResultSet row, String column) throws SQLException {
        return Objects.requireNonNullElse(row.getString(column), "");
    }

    private <T> List<T> over(
            Session.Call<DatabaseMetaData, ResultSet> question, Session.Call<ResultSet, List<T>> reader) {
        return session.call(connection -> {
            try (ResultSet rows = question.apply(connection.getMetaData())) {
                return reader.apply(rows);
            } catch (SQLFeatureNotSupportedException unsupported) {
                return List.of();
            }
        });
    }

    private List<Listed> list(@Nullable String schema, @Nullable String name) {
        return read(
                metadata -> metadata.getTables(
                        features.catalog(),
                        pattern(metadata, schema),
                        name == null ? "%" : pattern(metadata, name),
                        null),
                row -> new Listed(nameIn(row), text(row, "TABLE_TYPE").toLowerCase(Locale.ROOT), text(row, "REMARKS")));
    }

    private static TableName nameIn(ResultSet row) throws SQLException {
        return new TableName(text(row, "TABLE_SCHEM"), row.getString("TABLE_NAME"));
    }

    private static @Nullable String schemaOf(TableName table) {
        return table.schema().isEmpty() ? null : table.schema();
    }

    /** Drivers disagree on escapes, so each special character matches any, and the answers are compared afterwards. */
    private static @Nullable String pattern(DatabaseMetaData metadata, @Nullable String name) throws SQLException {
        String escape = Objects.requireNonNullElse(metadata.getSearchStringEscape(), "");
        return name == null
                ? null
                : (escape.isEmpty() ? name : name.replace(escape, "_")).replaceAll("[%\\[\\\\]", "_");
    }

    /** Older drivers lack the last columns. */
    private static boolean isYes(ResultSet row, String column) throws SQLException {
        ResultSetMetaData shape = row.getMetaData();
        for (int index = shape.getColumnCount(); index > 0; index--) {
            if (shape.getColumnLabel(index).equalsIgnoreCase(column)) {
                return "YES".equals(row.getString(index));
            }
        }
        return false;
    }
}
