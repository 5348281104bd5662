package dev.millrace.sql.postgres.history;

import dev.millrace.sdk.schema.TableName;
import dev.millrace.sql.history.Feed;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import java.util.ArrayList;
import java.util.List;

/** Checks that a role can put triggers on some tables, and keep their history. */
final class Prerequisites {
    private Prerequisites() {}

    static List<String> check(Session session, TableName history, List<Feed> feeds) {
        if (session.any("pg_settings WHERE name = 'transaction_read_only' AND setting = 'on'")) {
            return List.of("The source is a standby or read-only, and triggers have to write. Connect to the primary.");
        }
        List<String> problems = new ArrayList<>(session.strings("""
                SELECT CASE WHEN c.oid IS NULL
                  THEN format('The history of changes needs a table in the source. Run there: GRANT USAGE, CREATE ON SCHEMA %I TO %I;', nspname, user)
                  ELSE format('The history of changes belongs to another role. Connect as that, or run on the source: GRANT %s TO %I;', relowner::regrole, user) END
                FROM pg_namespace n LEFT JOIN pg_class c ON relnamespace = n.oid AND relname = ?
                WHERE nspname = ? AND NOT coalesce(pg_has_role(relowner, 'USAGE'), has_schema_privilege(n.oid, 'CREATE'))""", history.name(), history.schema()));
        problems.addAll(session.strings(
                """
                SELECT CASE WHEN relkind IN ('r', 'p')
                  THEN format('Millrace may not put a trigger on %1$s. Run on the source: GRANT TRIGGER ON %1$s TO %2$I;', c.oid::regclass, user)
                  ELSE format('%s is a %s, whose changes no trigger sees. Follow the tables behind it, or use --cursor.',
                    c.oid::regclass, CASE relkind WHEN 'f' THEN 'foreign table' ELSE 'view' END) END
                FROM unnest(?::text[]) name, unnest(ARRAY(SELECT to_regclass(name) UNION SELECT relid FROM pg_partition_tree(to_regclass(name)))) part
                JOIN pg_class c ON c.oid = part
                WHERE relkind NOT IN ('r', 'p') OR NOT has_table_privilege(c.oid, 'TRIGGER') ORDER BY 1""", (Object) feeds.stream().map(feed -> Sql.name(feed.table())).toArray(String[]::new)));
        return problems;
    }
}
