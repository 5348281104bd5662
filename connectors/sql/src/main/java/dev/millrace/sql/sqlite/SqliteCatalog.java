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
import java.util.Optional;
import java.util.Set;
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
                "SELECT name, type, NOT \"notnull\", pk, hidden > 1 FROM pragma_table_xinfo(?) WHERE hidden <> 1",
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

    /** The foreign keys that point at a table. */
    static List<Relation.Reference> references(Session session, TableName table) {
        record Link(String child, int id, String from, String to, boolean cascades) {}
        List<String> key = key(columns(session, table));
        List<Link> links = session.query(
                """
                SELECT c.name, f.id, f."from", f."to", f.seq, f.on_delete NOT IN ('NO ACTION', 'RESTRICT')
                FROM sqlite_schema c, pragma_foreign_key_list(c.name) f
                WHERE c.type = 'table' AND f."table" = ? COLLATE NOCASE ORDER BY c.name, f.id, f.seq""",
                row -> new Link(
                        row.getString(1),
                        row.getInt(2),
                        row.getString(3),
                        row.getString(4) == null && row.getInt(5) < key.size()
                                ? key.get(row.getInt(5))
                                : String.valueOf(row.getString(4)),
                        row.getBoolean(6)),
                table.name());
        return links.stream()
                .collect(Collectors.groupingBy(
                        link -> link.id() + " " + link.child(), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(parts -> new Relation.Reference(
                        TableName.of(parts.get(0).child()),
                        parts.stream().map(Link::from).toList(),
                        parts.stream().map(Link::to).toList(),
                        parts.get(0).cascades()))
                .toList();
    }
}
