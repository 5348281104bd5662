package dev.millrace.sql.postgres;

import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.state.StateDialect;
import dev.millrace.sql.state.StateTables;
import java.util.Optional;

/** Where state lives in PostgreSQL, and how an older run is got out of the way. */
final class PostgresState implements StateDialect {
    private static final long SET_UP_LOCK = 0x6D696C6C72616365L;

    @Override
    public Optional<String> findHome(Session session, boolean writable) {
        return session.strings("""
                SELECT n.nspname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
                WHERE c.relname = ? AND c.relkind = 'r' AND has_schema_privilege(n.oid, 'USAGE')
                  AND has_table_privilege(c.oid, ?)
                ORDER BY has_table_privilege(c.oid, 'UPDATE') DESC, pg_table_is_visible(c.oid) DESC, c.oid""", StateTables.STATE, writable ? "UPDATE" : "SELECT").stream()
                .findFirst();
    }

    @Override
    public String chooseHome(Session session, TableName firstTable) {
        session.execute("SELECT pg_advisory_xact_lock(" + SET_UP_LOCK + ")");
        Optional<String> home = possibleHome(session, firstTable);
        if (home.isEmpty()) {
            obstacle(session, firstTable.schema()).ifPresent(problem -> {
                throw new MillraceException(problem);
            });
            PostgresTables.ensureSchema(session, firstTable.schema());
        }
        return home.orElse(firstTable.schema());
    }

    @Override
    public String bytesType() {
        return "bytea";
    }

    @Override
    public String serialKey() {
        return "bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY";
    }

    @Override
    public void mark(Session session, long token) {
        session.execute("SELECT pg_advisory_xact_lock_shared(?)", token);
    }

    /** Another role's session cannot be ended, and is waited for. */
    @Override
    public void evict(Session session, long token) {
        session.execute("""
                SELECT pg_terminate_backend(l.pid) FROM pg_locks l JOIN pg_stat_activity a USING (pid)
                WHERE l.locktype = 'advisory' AND l.objsubid = 1 AND l.classid::bigint = ? AND l.objid::bigint = ?
                  AND a.datname = current_database() AND a.usename = current_user AND l.pid <> pg_backend_pid()""", token >>> 32, token & 0xFFFFFFFFL);
    }

    /** What keeps this role from having state, if another's is in the schema that it would use. */
    static Optional<String> obstacle(Session session, String schema) {
        return session.strings("""
        SELECT format('Schema %s has Millrace''s tables, which this user may not write. Have their owner run: GRANT SELECT, INSERT, UPDATE, DELETE ON %s TO %I',
          nspname, string_agg(format('%I.%I', nspname, relname), ', ' ORDER BY relname), current_user)
        FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
        WHERE nspname = ? AND relname ~ '^_millrace_(state|parts|loaded|rejects|notes)$' AND NOT has_table_privilege(c.oid, 'UPDATE')
        GROUP BY nspname""", schema).stream().findFirst();
    }

    Optional<String> possibleHome(Session session, TableName firstTable) {
        return findHome(session, true)
                .or(() -> session.strings("""
        SELECT nspname FROM pg_namespace n
        WHERE nspname IN (current_schema(), ?) AND has_schema_privilege(oid, 'CREATE')
          AND NOT EXISTS (SELECT FROM pg_class WHERE relnamespace = n.oid AND relname = ?)
        ORDER BY nspname = current_schema() DESC""", firstTable.schema(), StateTables.STATE).stream()
                        .findFirst());
    }
}
