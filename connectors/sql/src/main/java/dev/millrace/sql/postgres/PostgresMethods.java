package dev.millrace.sql.postgres;

import dev.millrace.sdk.connector.Method;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import dev.millrace.sql.jdbc.SqlMethods;
import java.util.List;

/** What users can ask of a PostgreSQL source by name. */
final class PostgresMethods {
    static final String IDENTITY =
            "SELECT 'PostgreSQL ' || split_part(current_setting('server_version'), ' ', 1) || ', as ' || current_user";

    private static final String TABLES =
            " FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE relkind IN ('r', 'p', 'm') AND nspname !~ '^(pg_|information_schema$)'";

    private PostgresMethods() {}

    static List<Method> of(SqlMethods sql) {
        return List.of(
                sql.query(
                        "sizes",
                        "Each table's estimated rows and its bytes, largest first.",
                        "SELECT nspname AS schema, relname AS \"table\", nullif(reltuples, -1)::bigint AS rows, pg_total_relation_size(c.oid) AS bytes"
                                + TABLES + " ORDER BY 4 DESC, 1, 2"),
                sql.query(
                        "transactions", "Open transactions, oldest first. They hold back cursors and new slots.", """
        SELECT pid::text AS id, usename AS "user", application_name AS application, state, extract(epoch FROM now() - xact_start)::bigint AS seconds
        FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid() AND backend_type IS DISTINCT FROM 'autovacuum worker'
            AND (xact_start IS NOT NULL OR backend_xid IS NOT NULL OR backend_xmin IS NOT NULL)
        UNION ALL SELECT gid, owner, '', 'prepared', extract(epoch FROM now() - prepared)::bigint FROM pg_prepared_xacts WHERE database = current_database()
        ORDER BY 5 DESC"""),
                sql.query("slots", "The server's replication slots, and the bytes of log that each holds back.", """
        SELECT slot_name AS slot, database, active::text, confirmed_flush_lsn AS position,
            CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn() ELSE pg_current_wal_lsn() END - restart_lsn AS bytes
        FROM pg_replication_slots ORDER BY 5 DESC, 1"""),
                sql.query("settings", "The server's settings that bear on --changes log.", """
        SELECT name, current_setting(name) AS value FROM pg_settings WHERE name IN ('wal_level', 'max_replication_slots', 'max_wal_senders',
            'max_slot_wal_keep_size', 'logical_decoding_work_mem', 'wal_sender_timeout') ORDER BY 1"""),
                sql.analyze("SELECT nspname, relname" + TABLES, PostgresMethods::analyze));
    }

    /** The server would only warn, and skip the table. */
    private static void analyze(Session session, TableName table) {
        if (session.number("""
        SELECT (pg_has_role(relowner, 'USAGE') OR pg_has_role(datdba, 'USAGE'))::int FROM pg_class c, pg_database
        WHERE c.oid = ?::regclass AND datname = current_database()""", Sql.name(table)) == 0) {
            throw new MillraceException(
                    "Only the owner of " + table + " or of its database may analyze it. Connect as one of them.");
        }
        session.execute("ANALYZE " + Sql.name(table));
    }
}
