package dev.millrace.bus.embedded;

import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.TransientException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;

/** The SQLite file of some queues, made when first needed. Processes may share it. */
final class QueueFile implements AutoCloseable {
    private static final int FORMAT = 1;
    private static final int PAGE_BYTES = 16 << 10;
    private static final int BUSY_MILLIS = 10_000;
    private static final Set<Integer> BUSY = Set.of(5, 6);
    private static final List<String> TABLES = List.of(
            "CREATE TABLE IF NOT EXISTS _millrace_queues (queue TEXT PRIMARY KEY, format INTEGER NOT NULL, trimmed INTEGER NOT NULL)",
            "CREATE TABLE IF NOT EXISTS _millrace_readers (queue TEXT, reader TEXT, seq INTEGER NOT NULL, PRIMARY KEY (queue, reader))",
            "CREATE TABLE IF NOT EXISTS _millrace_letters (seq INTEGER PRIMARY KEY AUTOINCREMENT, queue TEXT NOT NULL, sent_at INTEGER NOT NULL,"
                    + " id TEXT, delivery TEXT, key TEXT, name TEXT, body BLOB NOT NULL)",
            "CREATE INDEX IF NOT EXISTS _millrace_letters_by_queue ON _millrace_letters (queue)");

    private final Path path;
    private final Consumer<String> notices;
    private @Nullable Connection connection;

    /** Work that may throw the driver's exception. */
    interface Work<T> {
        T on(PreparedStatement statement) throws SQLException;
    }

    QueueFile(Path path, Consumer<String> notices) {
        this.notices = notices;
        this.path = path;
    }

    /** Works with a statement, whose first parameters are these. */
    <T> T with(String sql, Work<T> work, Object... parameters) {
        try (PreparedStatement statement = connection().prepareStatement(sql)) {
            for (int index = 0; index < parameters.length; index++) {
                statement.setObject(index + 1, parameters[index]);
            }
            return work.on(statement);
        } catch (SQLException failure) {
            close();
            String message = "queue:" + path + ": " + failure.getMessage() + ".";
            throw BUSY.contains(failure.getErrorCode() & 0xFF)
                    ? TransientException.busy(message, failure)
                    : new MillraceException(message, failure);
        }
    }

    int execute(String sql, Object... parameters) {
        return with(sql, PreparedStatement::executeUpdate, parameters);
    }

    /** The first value of a query, or 0. */
    long number(String sql, Object... parameters) {
        return with(
                sql,
                statement -> {
                    ResultSet row = statement.executeQuery();
                    return row.next() ? row.getLong(1) : 0;
                },
                parameters);
    }

    /** A failure closes the connection, which undoes the work. */
    void transact(Runnable work) {
        execute("BEGIN IMMEDIATE");
        try {
            work.run();
        } catch (RuntimeException failure) {
            close();
            throw failure;
        }
        execute("COMMIT");
    }

    void create(String queue) {
        long format = number("SELECT format FROM _millrace_queues WHERE queue = ?", queue);
        if (format > FORMAT) {
            throw new MillraceException("The queue in " + path + " was made by a newer Millrace. Upgrade Millrace.");
        }
        if (format == 0 && execute("INSERT OR IGNORE INTO _millrace_queues VALUES (?, ?, 0)", queue, FORMAT) > 0) {
            notices.accept("Made the queue " + queue + " in " + path + ".");
        }
    }

    @Override
    public void close() {
        Connection open = connection;
        connection = null;
        try {
            if (open != null) {
                open.close();
            }
        } catch (SQLException broken) {
            // SQLite undoes what was not committed.
        }
    }

    private Connection connection() throws SQLException {
        if (connection == null) {
            SQLiteConfig config = new SQLiteConfig();
            config.setBusyTimeout(BUSY_MILLIS);

            config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
            config.setGetGeneratedKeys(false);
            connection = config.createConnection("jdbc:sqlite:" + path.toUri());
            try (Statement statement = connection.createStatement()) {
                // Only a new file takes it, and only before its journal's mode is set.
                statement.execute("PRAGMA page_size = " + PAGE_BYTES);
                statement.execute("PRAGMA journal_mode = WAL");
                for (String table : TABLES) {
                    statement.execute(table);
                }
            }
        }
        return connection;
    }
}
