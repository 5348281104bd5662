package dev.millrace.sql.mysql;

import dev.millrace.sdk.source.OpenWork;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sessions;
import dev.millrace.sql.jdbc.Sql;
import dev.millrace.sql.mysql.catalog.Server;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Lists what a server has under way. A connection can write to any database, so one that has written anywhere counts. */
final class MysqlActivity {
    // The server renews its list of transactions only when nobody has read it for a tenth of a second.
    private static final int REST_MILLIS = 105;
    private static final int TRIES = 8;

    private final Sessions sessions;
    private final Server server;
    private @Nullable Boolean permitted;

    MysqlActivity(Sessions sessions, Server server) {
        this.sessions = sessions;
        this.server = server;
    }

    Optional<String> doubt() {
        if (!isPermitted()) {
            return Optional.of("the user lacks the PROCESS privilege, which shows open transactions");
        }
        boolean replica =
                sessions.with(session -> session.any("information_schema.processlist WHERE user = 'system user'"
                        + " AND (command LIKE 'Slave%' OR state REGEXP 'master|source|relay log|wsrep')"));
        return replica
                ? Optional.of("the source is a replica, which does not see the transactions of its primary")
                : Optional.empty();
    }

    Optional<List<OpenWork>> list() {
        if (!isPermitted()) {
            return Optional.of(List.of());
        }
        try (Session session = sessions.open()) {
            List<OpenWork> open = new ArrayList<>(statements(session));
            session.begin("START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY");
            for (int attempt = 1; attempt <= TRIES; attempt++) {
                if (addTransactions(session, open)) {
                    return Optional.of(open);
                }
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(
                        REST_MILLIS + ThreadLocalRandom.current().nextInt(30 * attempt)));
            }
            return Optional.empty();
        }
    }

    /** A statement has its NOW() before it has a transaction, and may wait for a lock in between. */
    private List<OpenWork> statements(Session session) {
        return session.query(
                "SELECT concat(id, '.', " + (server.mariaDb() ? "query_id" : "crc32(ifnull(info, ''))") + "), id, user"
                        + " FROM information_schema.processlist WHERE command IN ('Query', 'Execute') AND id <> connection_id()"
                        + " AND (ifnull(db, database()) = database() OR locate(database(), info)) AND ifnull(info, '') NOT LIKE 'SELECT%'",
                row -> new OpenWork(OpenWork.Phase.STATEMENT, row.getString(1), "the statement of " + connection(row)));
    }

    /** Returns false for a stale list, which is one that does not show this very query. An id changes at the first write. */
    private static boolean addTransactions(Session session, List<OpenWork> open) {
        record Listed(boolean own, OpenWork work) {}
        String stamp = Long.toHexString(ThreadLocalRandom.current().nextLong());
        List<Listed> listed = session.query(
                "SELECT /* " + stamp + " */" + """
                 if(trx_mysql_thread_id = 0, trx_id, concat(trx_mysql_thread_id, '.', to_seconds(trx_started) %% 100000)),
                  trx_mysql_thread_id, ifnull(user, 'closed'), trx_mysql_thread_id = connection_id()
                FROM information_schema.innodb_trx LEFT JOIN information_schema.processlist ON id = trx_mysql_thread_id
                WHERE if(trx_mysql_thread_id = connection_id(), locate('%s', trx_query), trx_rows_modified > 0
                  OR NOT trx_is_read_only AND trx_mysql_thread_id > 0 AND (trx_tables_locked > 0 OR ifnull(db, database()) = database()))""".formatted(stamp),
                row -> new Listed(
                        row.getBoolean(4),
                        row.getLong(2) == 0
                                ? new OpenWork(
                                        OpenWork.Phase.PREPARED,
                                        row.getString(1),
                                        "a prepared transaction (see XA RECOVER)")
                                : new OpenWork(
                                        OpenWork.Phase.TRANSACTION,
                                        row.getString(1),
                                        "the transaction of " + connection(row))));
        boolean fresh = listed.stream().anyMatch(Listed::own);
        listed.stream().filter(each -> fresh && !each.own()).forEach(each -> open.add(each.work()));
        return fresh;
    }

    private static String connection(ResultSet row) throws SQLException {
        return "connection " + row.getLong(2) + " (" + row.getString(3) + ")";
    }

    /** This table asks for the same privilege as the list of transactions, and reading it leaves that list alone. */
    private synchronized boolean isPermitted() {
        if (permitted == null) {
            permitted = Sql.tried(() -> sessions.with(session -> session.any("information_schema.innodb_cmp")))
                    .orElse(false);
        }
        return permitted;
    }
}
