package dev.millrace.sql.mysql;

import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.mysql.catalog.MysqlTable;
import dev.millrace.sql.mysql.catalog.Server;
import dev.millrace.sql.state.StateDialect;
import dev.millrace.sql.state.StateTables;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Set;

/** State lives in the URL's database. An older run is found by the locks that it has named after its connections. */
record MysqlState(Server server) implements StateDialect {
    private static final Set<Integer> GONE_OR_ANOTHERS = Set.of(1094, 1095);

    @Override
    public Optional<String> findHome(Session session, boolean writable) {
        return MysqlTable.find(session, TableName.of(StateTables.STATE)).map(found -> "");
    }

    @Override
    public String chooseHome(Session session, TableName firstTable) {
        NamedLocks.take(session, "'state'");
        return "";
    }

    @Override
    public String textType() {
        return "LONGTEXT";
    }

    @Override
    public String keyType(int bytes) {
        return "VARBINARY(" + bytes + ")";
    }

    @Override
    public String bytesType() {
        return "LONGBLOB";
    }

    @Override
    public String serialKey() {
        return "BIGINT AUTO_INCREMENT PRIMARY KEY";
    }

    @Override
    public void index(Session session, String name, String table, String columns) {
        if (session.strings("SHOW INDEX FROM " + table + " WHERE key_name = ?", name)
                .isEmpty()) {
            session.execute("CREATE INDEX " + name + " ON " + table + " (" + columns + ")");
        }
    }

    @Override
    public String insertIfAbsent(String table, String values) {
        return "INSERT IGNORE INTO " + table + " VALUES " + values;
    }

    @Override
    public String tableOptions() {
        return " ENGINE = InnoDB ROW_FORMAT = DYNAMIC" + server.exactText();
    }

    @Override
    public void mark(Session session, long token) {
        NamedLocks.take(session, token + ", ' ', connection_id()");
    }

    @Override
    public void guard(Session session, long token) {
        NamedLocks.take(session, Long.toString(token));
    }

    /** Another user's session cannot be ended, and is waited for. */
    @Override
    public void evict(Session session, long token) {
        for (String id : session.strings(
                "SELECT id FROM information_schema.processlist WHERE id <> connection_id() AND is_used_lock("
                        + NamedLocks.name(token + ", ' ', id") + ")")) {
            try {
                session.execute("KILL " + id);
            } catch (MillraceException failure) {
                if (!(failure.getCause() instanceof SQLException cause
                        && GONE_OR_ANOTHERS.contains(cause.getErrorCode()))) {
                    throw failure;
                }
            }
        }
    }

    @Override
    public String replacingNotes() {
        return " ON DUPLICATE KEY UPDATE content = VALUES(content), written_at = VALUES(written_at)";
    }
}
