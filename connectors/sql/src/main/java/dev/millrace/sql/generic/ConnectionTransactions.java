package dev.millrace.sql.generic;

import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Transactions;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayDeque;
import java.util.Deque;

/** Transactions by the calls of JDBC, which spell them as each database wants. */
final class ConnectionTransactions implements Transactions {
    private final Session session;
    private final Deque<Savepoint> savepoints = new ArrayDeque<>();

    private interface Action {
        void apply(Connection connection) throws SQLException;
    }

    ConnectionTransactions(Session session) {
        this.session = session;
    }

    @Override
    public void begin() {
        run(connection -> connection.setAutoCommit(false));
    }

    @Override
    public void commit() {
        end(Connection::commit);
    }

    @Override
    public void rollBack() {
        end(Connection::rollback);
    }

    @Override
    public void savepoint() {
        savepoints.push(session.call(Connection::setSavepoint));
    }

    @Override
    public void releaseSavepoint() {
        run(connection -> {
            try {
                connection.releaseSavepoint(savepoints.pop());
            } catch (SQLException unsupported) {
                // It goes with its transaction. A connection that is broken says so at the next statement.
            }
        });
    }

    @Override
    public void rollBackToSavepoint() {
        run(connection -> connection.rollback(savepoints.element()));
        releaseSavepoint();
    }

    private void end(Action ending) {
        savepoints.clear();
        run(connection -> {
            ending.apply(connection);
            connection.setAutoCommit(true);
        });
    }

    private void run(Action action) {
        session.call(connection -> {
            action.apply(connection);
            return true;
        });
    }
}
