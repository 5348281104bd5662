package dev.millrace.sql.jdbc;

import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.TransientException;
import java.sql.Connection;
import java.sql.SQLException;

/** How to reach one database. Threads may share it. */
public interface Driver {
    /** A connection in auto-commit mode, set up so that values do not depend on the server's settings. */
    Connection connect() throws SQLException;

    /** The statement that starts a transaction which will write. */
    default String begin() {
        return "START TRANSACTION";
    }

    /** The transactions of a new session. */
    default Transactions transactions(Session session) {
        return new StatementTransactions(session, begin());
    }

    /** What follows a query of which only one row is wanted. */
    default String firstRowOnly() {
        return " LIMIT 1";
    }

    /** How many more connections this user could make now, or 0 if that is unknown. */
    default long spareConnections(Session session) {
        return 0;
    }

    /** Closes a connection, without committing what it has under way. */
    default void disconnect(Connection connection) throws SQLException {
        connection.close();
    }

    /** Stops whatever a connection is doing, from another thread. */
    void interrupt(Connection connection) throws SQLException;

    /**
     * Says what went wrong for the user: a {@link RefusedException} if a row is to blame, a {@link TransientException}
     * if trying again may help.
     */
    MillraceException explain(SQLException failure);
}
