package dev.millrace.sql.mysql.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sdk.schema.TableName;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What shows whether a table is still the one that was loaded, in ways that rows do not.
 *
 * @param engine empty for a view
 * @param key the columns of its primary key
 * @param versioned whether it keeps its own history
 */
public record TableShape(TableName name, String engine, boolean versioned, List<Field> fields, List<String> key) {
    private static final int MOST_NAMED = 8;
    private static final int DIGEST_BYTES = 12;

    /**
     * A column, whether visible or not.
     *
     * @param expression what computes it; empty unless it is generated
     * @param defaultValue as the catalogue has it: SQL in MariaDB, and bare text in MySQL
     * @param extra as the catalogue has it, such as {@code auto_increment}
     */
    public record Field(
            String name,
            String declaration,
            boolean nullable,
            String expression,
            @Nullable String defaultValue,
            String extra) {
        public MysqlType type() {
            return MysqlType.parse(declaration);
        }
    }

    /** The shapes of those tables that exist. They may be of any databases. */
    public static Map<TableName, TableShape> of(Session session, Collection<TableName> tables) {
        Map<TableName, List<Field>> fields = read(
                session,
                tables,
                "columns",
                "column_name, " + MysqlTable.DECLARATION
                        + ", is_nullable = 'YES', ifnull(generation_expression, ''), column_default, extra",
                " ORDER BY ordinal_position",
                row -> new Field(
                        row.getString(2),
                        row.getString(3),
                        row.getBoolean(4),
                        row.getString(5),
                        row.getString(6),
                        row.getString(7)));
        Map<TableName, List<String>> keys = read(
                session,
                tables,
                "statistics",
                "column_name",
                " AND index_name = 'PRIMARY' ORDER BY seq_in_index",
                row -> row.getString(2));
        record Kind(String engine, boolean versioned) {}
        Map<TableName, TableShape> shapes = new HashMap<>();
        read(
                        session,
                        tables,
                        "tables",
                        "ifnull(engine, ''), table_type = 'SYSTEM VERSIONED'",
                        "",
                        row -> new Kind(row.getString(2), row.getBoolean(3)))
                .forEach((name, kinds) -> shapes.put(
                        name,
                        new TableShape(
                                name,
                                kinds.get(0).engine(),
                                kinds.get(0).versioned(),
                                fields.getOrDefault(name, List.of()),
                                keys.getOrDefault(name, List.of()))));
        return shapes;
    }

    /** Whether the user may see what {@link #storage} needs in order to notice a TRUNCATE. It takes PROCESS. */
    public static boolean seesTruncation(Session session, Server server) {
        return Sql.tried(() -> session.any(innodbTables(server))).isPresent();
    }

    /**
     * For each table of the current database that exists, a short text that differs once it has been made anew.
     *
     * @param exact as {@link #seesTruncation} says. Then an InnoDB table's also differs once it or a partition has been
     *     truncated, rebuilt or exchanged. Otherwise it is the second at which the table was last defined.
     */
    public static Map<TableName, String> storage(
            Session session, Server server, Collection<TableName> tables, boolean exact) {
        Map<String, List<String>> files = new HashMap<>();
        if (exact) {
            String database = outline(session.strings("SELECT database()").get(0));
            // Partitions follow a "#". A name such as #sql-1 is that of an unfinished copy.
            session.query(
                            "SELECT name, table_id FROM " + innodbTables(server) + " ORDER BY table_id",
                            row -> Map.entry(row.getString(1), row.getString(2)))
                    .forEach(file -> {
                        String[] path = file.getKey().split("[/#]", -1);
                        if (path.length > 1 && outline(path[0]).equals(database)) {
                            files.computeIfAbsent(outline(path[1]), name -> new ArrayList<>())
                                    .add(file.getValue());
                        }
                    });
        }
        Map<TableName, String> storage = new HashMap<>();
        read(session, tables, "tables", "ifnull(unix_timestamp(create_time), 0)", "", row -> row.getString(2))
                .forEach((name, created) ->
                        storage.put(name, digest(files.getOrDefault(outline(name.name()), created))));
        return storage;
    }

    /** A short text that differs once the columns, their types, the key or the engine do. */
    public String digest() {
        return digest(fields.size());
    }

    /** What {@link #digest()} was when the table had only its first columns. */
    public String digest(int columns) {
        return digest(Stream.of(
                        Stream.of(engine, Boolean.toString(versioned)),
                        fields.stream()
                                .limit(columns)
                                .flatMap(field -> Stream.of(field.name(), field.declaration(), field.expression())),
                        key.stream())
                .flatMap(parts -> parts)
                .toList());
    }

    /** The place of a column among the {@link #fields}, or -1. */
    public int indexOf(String column) {
        return IntStream.range(0, fields.size())
                .filter(index -> fields.get(index).name().equalsIgnoreCase(column))
                .findFirst()
                .orElse(-1);
    }

    private static String digest(List<String> parts) {
        byte[] text = String.join("\0", parts).getBytes(UTF_8);
        return UUID.nameUUIDFromBytes(text).toString().replace("-", "").substring(0, 2 * DIGEST_BYTES);
    }

    private static String innodbTables(Server server) {
        return "information_schema." + (server.mariaDb() ? "innodb_sys_tables" : "innodb_tables");
    }

    /** A name, or its file's, without the characters that files spell in code. Tables that it confuses only load more often. */
    private static String outline(String name) {
        return name.replaceAll("@(?:[0-9a-f]{4}|..)|\\W", "?").toLowerCase(Locale.ROOT);
    }

    /** Each table's entries in one view of the catalogue. The reader finds its columns from the second on. */
    private static <T> Map<TableName, List<T>> read(
            Session session,
            Collection<TableName> tables,
            String view,
            String columns,
            String rest,
            Session.Call<ResultSet, T> reader) {
        Set<TableName> wanted = Set.copyOf(tables);
        Map<TableName, List<T>> found = new HashMap<>();
        wanted.stream().collect(Collectors.groupingBy(TableName::schema)).forEach((schema, named) -> {
            // MariaDB opens every table of the database unless it is given exactly one name.
            boolean all = named.size() > MOST_NAMED;
            for (TableName one : all ? named.subList(0, 1) : named) {
                session
                        .query(
                                "SELECT table_name, " + columns + " FROM information_schema." + view
                                        + " WHERE table_schema = " + (schema.isEmpty() ? "database()" : "?")
                                        + (all ? "" : " AND table_name = ?") + rest,
                                row -> Map.entry(new TableName(schema, row.getString(1)), reader.apply(row)),
                                Stream.of(schema, all ? "" : one.name())
                                        .filter(part -> !part.isEmpty())
                                        .toArray())
                        .stream()
                        .filter(entry -> all
                                ? wanted.contains(entry.getKey())
                                : entry.getKey().equals(one))
                        .forEach(entry -> found.computeIfAbsent(entry.getKey(), name -> new ArrayList<>())
                                .add(entry.getValue()));
            }
        });
        return found;
    }
}
