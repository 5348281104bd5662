package dev.millrace.sql.sqlite;

import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.NativeType;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.schema.Typing;
import dev.millrace.sdk.source.Source;
import dev.millrace.sql.difference.Relation;
import dev.millrace.sql.jdbc.Session;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What a SQLite file says about its tables. Names are looked up without regard to case, as SQLite does. */
final class SqliteCatalog {
    private SqliteCatalog() {}

    /** A column as it was declared. {@code keyPlace} counts from 1, and is 0 outside the primary key. */
    record Declared(String name, String declaration, boolean nullable, int keyPlace, boolean generated) {
        Column as(Optional<DataType> type, Typing typing) {
            return new Column(
                    name,
                    type.orElse(DataType.TEXT),
                    type.isEmpty() ? Typing.UNKNOWN : typing,
                    nullable,
                    generated,
                    new NativeType(SqliteTypes.SYSTEM, declaration));
        }
    }

    static boolean isUtf8(Session session) {
        return session.strings("PRAGMA encoding").contains("UTF-8");
    }

    static List<Source.Entry> list(Session session) {
        return session.query(
                """
                SELECT name, type FROM pragma_table_list
                WHERE schema = 'main' AND name NOT GLOB 'sqlite_*' AND name NOT GLOB ? ORDER BY name""",
                row -> new Source.Entry(
                        TableName.of(row.getString(1)),
                        row.getString(2),
                        row.getString(2).matches("view|shadow")),
                TableName.RESERVED_PREFIX + "*");
    }

    static List<Declared> columns(Session session, TableName table) {
        return session.query(
                // In a strict table ANY means what no type means elsewhere.
                """
                SELECT c.name, iif(t.strict AND upper(c.type) = 'ANY', '', c.type), NOT c."notnull", c.pk, c.hidden > 1
                FROM pragma_table_list(?) t, pragma_table_xinfo(t.name) c
                WHERE t.schema = 'main' AND c.hidden <> 1 ORDER BY c.cid""",
                row -> new Declared(
                        row.getString(1), row.getString(2), row.getBoolean(3), row.getInt(4), row.getBoolean(5)),
                table.name());
    }

    static List<String> key(List<Declared> columns) {
        return columns.stream()
                .filter(column -> column.keyPlace() > 0)
                .sorted(Comparator.comparingInt(Declared::keyPlace))
                .map(Declared::name)
                .toList();
    }

    static Set<TableName> parents(Session session, TableName table) {
        return Set.copyOf(session.query("""
                SELECT coalesce(p.name, f."table") FROM pragma_foreign_key_list(?) f
                LEFT JOIN sqlite_schema p ON p.type = 'table' AND p.name = f."table" COLLATE NOCASE""", row -> TableName.of(row.getString(1)), table.name()));
    }

    /** The last number that a table with AUTOINCREMENT has handed out. */
    static long counter(Session session, TableName table) {
        return session.number("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = ?", table.name());
    }

    /** Whether a foreign key may refer to these columns. */
    static boolean isUnique(Session session, TableName table, List<String> columns) {
        Map<String, Set<String>> keys =
                session.query("""
                SELECT '', name FROM pragma_table_info(?1) WHERE pk
                UNION ALL SELECT i.name, coalesce(c.name, '') FROM pragma_index_list(?1) i, pragma_index_info(i.name) c WHERE i."unique" AND NOT i.partial""", row -> Map.entry(row.getString(1), row.getString(2)), table.name()).stream()
                        .collect(Collectors.groupingBy(
                                Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toSet())));
        return keys.containsValue(Set.copyOf(columns));
    }

    /** The foreign keys that point at a table. */
    static List<Relation.ForeignKey> references(Session session, TableName table) {
        return foreignKeys(session, "p.name", table);
    }

    /** A table's foreign keys, if it defers any. The catalogue does not say which. */
    static List<Relation.ForeignKey> deferredKeys(Session session, TableName table) {
        return mentions(session, table, "INITIALLY\\s+DEFERRED") ? foreignKeys(session, "c.name", table) : List.of();
    }

    /**
     * A table's own ON CONFLICT clause would drop or replace rows in silence. Overriding it also overrides those in its
     * triggers, so that is not done without need.
     */
    static String conflictRule(Session session, TableName table) {
        return mentions(session, table, "ON\\s+CONFLICT") ? " OR ABORT" : "";
    }

    private static boolean mentions(Session session, TableName table, String words) {
        return session.strings("SELECT sql FROM sqlite_schema WHERE type = 'table' AND name = ?", table.name()).stream()
                .anyMatch(Pattern.compile(words, Pattern.CASE_INSENSITIVE).asPredicate());
    }

    /** The foreign keys in which a table is the child or the parent, as {@code role} says. */
    private static List<Relation.ForeignKey> foreignKeys(Session session, String role, TableName table) {
        record Link(String child, int id, String from, String parent, String to, boolean cascades) {}
        List<Link> links = session.query(
                """
                SELECT c.name, f.id, f."from", p.name,
                  coalesce(f."to", (SELECT name FROM pragma_table_info(p.name) WHERE pk = f.seq + 1), 'rowid'),
                  f.on_delete NOT IN ('NO ACTION', 'RESTRICT')
                FROM sqlite_schema c, pragma_foreign_key_list(c.name) f
                JOIN sqlite_schema p ON p.type = 'table' AND p.name = f."table" COLLATE NOCASE
                """ + "WHERE c.type = 'table' AND " + role + " = ? COLLATE NOCASE ORDER BY c.name, f.id, f.seq",
                row -> new Link(
                        row.getString(1),
                        row.getInt(2),
                        row.getString(3),
                        row.getString(4),
                        row.getString(5),
                        row.getBoolean(6)),
                table.name());
        return links.stream()
                .collect(Collectors.groupingBy(
                        link -> link.id() + " " + link.child(), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(parts -> new Relation.ForeignKey(
                        TableName.of(parts.get(0).child()),
                        parts.stream().map(Link::from).toList(),
                        TableName.of(parts.get(0).parent()),
                        parts.stream().map(Link::to).toList(),
                        parts.get(0).cascades()))
                .toList();
    }
}
