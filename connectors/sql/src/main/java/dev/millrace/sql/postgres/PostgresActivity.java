package dev.millrace.sql.postgres;

import dev.millrace.sdk.source.OpenWork;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import java.util.ArrayList;
import java.util.List;

/** Lists a database's open transactions, which needs no privilege. One that has not written yet has its now() already. */
final class PostgresActivity {
    private static final int READER_LOCK = 0x6D696C6C;

    /** Tells other flows that the current transaction only reads, so that they need not wait for it. */
    static final String MARK_AS_READER = "SELECT pg_advisory_xact_lock_shared(" + READER_LOCK + ", 0)";

    private PostgresActivity() {}

    /** The server's own workers, such as autovacuum, have no user. */
    static List<OpenWork> list(Session session) {
        List<OpenWork> open = new ArrayList<>(session.query(
                """
                WITH locks AS (SELECT * FROM pg_locks WHERE granted)
                SELECT virtualxid, pid, concat_ws(', ', usename, nullif(application_name, ''), 'open since ' || date_trunc('second', xact_start))
                FROM locks JOIN pg_stat_activity USING (pid)
                WHERE virtualxid = virtualtransaction AND datname = current_database() AND usesysid IS NOT NULL AND pid <> pg_backend_pid()
                  AND virtualxid NOT IN (SELECT virtualtransaction FROM locks WHERE locktype = 'advisory' AND (classid, objid, objsubid) = (?::oid, 0, 2))""",
                row -> new OpenWork(
                        OpenWork.Phase.TRANSACTION,
                        row.getString(1),
                        "the transaction of process " + row.getInt(2) + " (" + row.getString(3) + ")"),
                READER_LOCK));
        open.addAll(session.query(
                "SELECT transaction::text, gid FROM pg_prepared_xacts WHERE database = current_database()",
                row -> new OpenWork(
                        OpenWork.Phase.PREPARED,
                        row.getString(1),
                        "the prepared transaction " + Sql.literal(row.getString(2)))));
        return open;
    }
}
