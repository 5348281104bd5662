package dev.millrace.sql.mysql.catalog;

import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.source.Source;
import dev.millrace.sql.difference.Relation;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * A table or view of the current database, under its stored spelling.
 *
 * @param engine empty for a view
 * @param rows an estimate, as {@code bytes} is
 */
public record MysqlTable(TableName name, String engine, long rows, long bytes) {
    /** Picks a table's entries in the catalogue, given its name as a parameter. */
    public static final String OF_TABLE = " WHERE table_schema = database() AND table_name = ?";

    /** A column's whole type, in a query of the catalogue's columns. */
    static final String DECLARATION =
            "concat_ws(' CHARACTER SET ', column_type, concat(character_set_name, ' COLLATE ', collation_name))";

    private static final String LINKS = """
            SELECT nullif(k.table_schema, database()), k.table_name, k.constraint_name, k.column_name,
                nullif(k.referenced_table_schema, database()), k.referenced_table_name, k.referenced_column_name
            FROM information_schema.key_column_usage k""";

    public static List<Source.Entry> list(Session session) {
        return session
                .query(
                        "SELECT table_name, table_type FROM information_schema.tables WHERE table_schema = database()",
                        row -> {
                            String kind = row.getString(2).matches("BASE TABLE|SYSTEM VERSIONED")
                                    ? "table"
                                    : row.getString(2).toLowerCase(Locale.ROOT);
                            return new Source.Entry(TableName.of(row.getString(1)), kind, !kind.equals("table"));
                        })
                .stream()
                .filter(entry -> !entry.name().name().startsWith(TableName.RESERVED_PREFIX))
                .sorted(Comparator.comparing(entry -> entry.name().name()))
                .toList();
    }

    public static Optional<MysqlTable> find(Session session, TableName name) {
        return session
                .query(
                        "SELECT table_name, engine, table_rows, data_length FROM information_schema.tables" + OF_TABLE,
                        row -> new MysqlTable(
                                TableName.of(row.getString(1)),
                                Objects.requireNonNullElse(row.getString(2), ""),
                                row.getLong(3),
                                row.getLong(4)),
                        name.name())
                .stream()
                .findFirst();
    }

    public boolean isView() {
        return engine.isEmpty();
    }

    public boolean isTransactional() {
        return engine.matches("(?i)InnoDB|RocksDB");
    }

    public Table describe(Session session, Server server) {
        Set<TableName> parents =
                foreignKeys(session).stream().map(Relation.ForeignKey::parent).collect(Collectors.toSet());
        List<String> key = session.strings(
                "SELECT column_name FROM information_schema.statistics" + OF_TABLE
                        + " AND index_name = 'PRIMARY' ORDER BY seq_in_index",
                name.name());
        List<Column> columns = columns(session, server);
        // A table that keeps its history has the end of a row's life in its key, but not among its columns.
        return new Table(
                name,
                columns,
                key.stream()
                        .filter(part -> columns.stream()
                                .anyMatch(column -> column.name().equals(part)))
                        .toList(),
                parents);
    }

    public List<Column> columns(Session session, Server server) {
        record Declared(String name, String type, boolean nullable, boolean generated) {}
        List<Declared> declared = session.query(
                "SELECT column_name, " + DECLARATION + """
                ,
                    is_nullable = 'YES', extra REGEXP '(STORED|VIRTUAL) GENERATED|ROW (START|END)'
                FROM information_schema.columns""" + OF_TABLE + " ORDER BY ordinal_position",
                row -> new Declared(row.getString(1), row.getString(2), row.getBoolean(3), row.getBoolean(4)),
                name.name());
        List<String> checks = server.mariaDb()
                        && declared.stream().anyMatch(column -> column.type().startsWith("longtext"))
                ? session.strings(
                        "SELECT check_clause FROM information_schema.check_constraints WHERE constraint_schema = database() AND table_name = ?",
                        name.name())
                : List.of();
        return declared.stream()
                .map(column -> MysqlType.parse(
                                checks.contains("json_valid(" + Spelling.name(column.name()) + ")")
                                                || checks.contains("json_valid(" + Sql.name(column.name()) + ")")
                                        ? MysqlType.JSON_TEXT
                                        : column.type())
                        .column(column.name(), column.nullable(), column.generated()))
                .toList();
    }

    /** The text columns whose collation compares bytes, and heeds spaces at the end. */
    public Set<String> exactColumns(Session session) {
        return Set.copyOf(session.strings(
                "SELECT column_name FROM information_schema.columns" + OF_TABLE
                        + " AND data_type = 'varchar' AND collation_name IN ('utf8mb4_nopad_bin', 'utf8mb4_0900_bin')",
                name.name()));
    }

    /** Its own foreign keys. */
    public List<Relation.ForeignKey> foreignKeys(Session session) {
        return keys(session, OF_TABLE + " AND referenced_table_name IS NOT NULL", link -> false);
    }

    /** The foreign keys that point at it, from any database. */
    public List<Relation.ForeignKey> references(Session session) {
        Set<List<String>> cascading = Set.copyOf(session.query(
                "SELECT table_name, constraint_name FROM information_schema.referential_constraints WHERE unique_constraint_schema = database()"
                        + " AND referenced_table_name = ? AND delete_rule NOT IN ('RESTRICT', 'NO ACTION')",
                row -> List.of(row.getString(1), row.getString(2)),
                name.name()));
        return keys(
                session,
                " WHERE referenced_table_schema = database() AND referenced_table_name = ?",
                link -> cascading.contains(List.of(link.child().name(), link.constraint())));
    }

    /** One column of a foreign key. */
    record Link(TableName child, String constraint, String from, TableName parent, String to) {}

    /** The columns of each foreign key that a WHERE clause picks. */
    static Collection<List<Link>> links(Session session, String where, Object... parameters) {
        return session
                .query(
                        LINKS + where + " ORDER BY ordinal_position",
                        row -> new Link(
                                tableName(row, 1),
                                row.getString(3),
                                row.getString(4),
                                tableName(row, 5),
                                row.getString(7)),
                        parameters)
                .stream()
                .collect(Collectors.groupingBy(
                        link -> List.of(link.child(), link.constraint()), LinkedHashMap::new, Collectors.toList()))
                .values();
    }

    private List<Relation.ForeignKey> keys(Session session, String where, Predicate<Link> cascades) {
        return links(session, where, name.name()).stream()
                .map(parts -> new Relation.ForeignKey(
                        parts.get(0).child(),
                        parts.stream().map(Link::from).toList(),
                        parts.get(0).parent(),
                        parts.stream().map(Link::to).toList(),
                        cascades.test(parts.get(0))))
                .toList();
    }

    private static TableName tableName(ResultSet row, int index) throws SQLException {
        return new TableName(Objects.requireNonNullElse(row.getString(index), ""), row.getString(index + 1));
    }

    /** The server's own CREATE TABLE. */
    public static String definition(Session session, TableName table) {
        return session.query("SHOW CREATE TABLE " + Spelling.name(table), row -> row.getString(2))
                .get(0);
    }
}
