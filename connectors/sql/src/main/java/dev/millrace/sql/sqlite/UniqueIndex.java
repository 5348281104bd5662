package dev.millrace.sql.sqlite;

import dev.millrace.sdk.schema.TableName;
import dev.millrace.sql.jdbc.Session;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that no two rows of a table may share.
 *
 * @param condition the rows that it covers; empty for all
 */
record UniqueIndex(List<Part> parts, String condition) {
    /** A column's name, or the SQL of an expression. */
    record Part(String text, boolean isColumn, String collation) {}

    /** A table's own, with a primary key that is its row id and so has no index. */
    static List<UniqueIndex> of(Session session, TableName table) {
        record Listed(
                String name, boolean primary, @Nullable String sql) {}
        List<Listed> listed = session.query(
                """
                SELECT i.name, origin = 'pk', (SELECT sql FROM sqlite_schema s WHERE type = 'index' AND s.name = i.name)
                FROM pragma_index_list(?) i WHERE "unique" ORDER BY 1""", row -> new Listed(row.getString(1), row.getBoolean(2), row.getString(3)), table.name());
        List<UniqueIndex> indexes = new ArrayList<>();
        if (listed.stream().noneMatch(Listed::primary)) {
            SqliteCatalog.key(SqliteCatalog.columns(session, table))
                    .forEach(rowId -> indexes.add(new UniqueIndex(List.of(new Part(rowId, true, "BINARY")), "")));
        }
        for (Listed index : listed) {
            String sql = index.sql() == null ? "()" : Tokens.fromFirstGroup(index.sql());
            String group = Tokens.of(sql).get(0);
            List<Part> parts = session.query(
                    "SELECT name, seqno, coll FROM pragma_index_xinfo(?) WHERE key ORDER BY seqno",
                    row -> row.getString(1) != null
                            ? new Part(row.getString(1), true, row.getString(3))
                            : new Part(
                                    Tokens.texts(group).get(row.getInt(2)).replaceFirst("(?i)\\b(ASC|DESC) *$", ""),
                                    false,
                                    row.getString(3)),
                    index.name());
            indexes.add(new UniqueIndex(parts, sql.substring(group.length()).replaceFirst("(?i)^ *WHERE", "")));
        }
        return indexes;
    }
}
