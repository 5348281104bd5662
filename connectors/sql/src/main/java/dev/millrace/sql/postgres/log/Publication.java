package dev.millrace.sql.postgres.log;

import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.schema.TableName;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Names the tables whose changes the server decodes, with all their rows and columns. Partitions publish under their own
 * names, since the server would otherwise keep quiet about one being truncated.
 */
record Publication(Session session, String name) {
    private static final String EVERYTHING = "publish = 'insert, update, delete, truncate'";

    boolean exists() {
        return !session.strings("SELECT 1 FROM pg_publication WHERE pubname = ?", name)
                .isEmpty();
    }

    /** For each table in it, text that differs once the table has been out of it, or it has been altered. Empty if it is filtered. */
    Map<TableName, String> members() {
        return session
                .query("""
                SELECT nspname, relname,
                  CASE WHEN coalesce(to_jsonb(r) ->> 'prqual', to_jsonb(r) ->> 'prattrs') IS NULL THEN r.oid || '.' || p.xmin ELSE '' END
                FROM pg_publication p JOIN pg_publication_rel r ON prpubid = p.oid
                JOIN pg_class c ON c.oid = prrelid JOIN pg_namespace n ON n.oid = relnamespace WHERE pubname = ?""", row -> Map.entry(new TableName(row.getString(1), row.getString(2)), row.getString(3)), name)
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** The statements that make it publish all changes of just these tables. */
    List<String> repairs(List<TableName> tables) {
        if (!exists()) {
            return List.of("CREATE PUBLICATION " + name + (tables.isEmpty() ? "" : " FOR TABLE " + list(tables)));
        }
        String alter = "ALTER PUBLICATION " + name;
        List<String> statements = new ArrayList<>();
        session.query(
                "SELECT pubinsert AND pubupdate AND pubdelete AND pubtruncate, (to_jsonb(p) ->> 'pubviaroot')::boolean FROM pg_publication p WHERE pubname = ?",
                row -> {
                    if (!row.getBoolean(1) || row.getBoolean(2)) {
                        statements.add(alter + " SET (" + EVERYTHING
                                + (row.getBoolean(2) ? ", publish_via_partition_root = false)" : ")"));
                    }
                    return true;
                },
                name);
        Map<TableName, String> members = members();
        Set<TableName> wanted = Set.copyOf(tables);
        List<TableName> surplus = members.keySet().stream()
                .filter(table -> !wanted.contains(table) || "".equals(members.get(table)))
                .toList();
        List<TableName> missing = tables.stream()
                .filter(table -> members.getOrDefault(table, "").isEmpty())
                .toList();
        if (!surplus.isEmpty()) {
            statements.add(alter + " DROP TABLE " + list(surplus));
        }
        if (!missing.isEmpty()) {
            statements.add(alter + " ADD TABLE " + list(missing));
        }
        return statements;
    }

    /** Returns whether it did. One that another role owns costs nothing, and is left. */
    boolean drop(Consumer<String> notices) {
        String statement = "DROP PUBLICATION " + name;
        List<Boolean> owned = session.query(
                "SELECT pg_has_role(pubowner, 'USAGE') FROM pg_publication WHERE pubname = ?",
                row -> row.getBoolean(1),
                name);
        if (owned.contains(true)) {
            session.execute(statement);
        } else if (!owned.isEmpty()) {
            notices.accept("The publication is left, and holds no log back. Have its owner run: " + statement);
        }
        return owned.contains(true);
    }

    private static String list(List<TableName> tables) {
        return tables.stream().map(table -> "ONLY " + Sql.name(table)).collect(joining(", "));
    }
}
