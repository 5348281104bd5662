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
    String begin();

    /** Stops whatever a connection is doing, from another thread. */
    void interrupt(Connection connection) throws SQLException;

    /**
     * Says what went wrong for the user: a {@link RefusedException} if a row is to blame, a {@link TransientException}
     * if trying again may help.
     */
    MillraceException explain(SQLException failure);
}
