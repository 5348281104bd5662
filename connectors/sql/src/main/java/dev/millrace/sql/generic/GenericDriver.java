package dev.millrace.sql.generic;

import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.TransientException;
import dev.millrace.sdk.internal.Daemons;
import dev.millrace.sql.jdbc.Driver;
import dev.millrace.sql.jdbc.RefusedException;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Transactions;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.DataTruncation;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reaches a database through a user's driver, and explains its failures by their standard SQLSTATE. */
final class GenericDriver implements Driver {
    // Data, constraints, triggered changes, check options, and errors that a trigger raises.
    private static final Pattern ROW_AT_FAULT = Pattern.compile("(22|23|27|44|45)...");

    // Connections, deadlocks and timeouts.
    private static final Pattern MAY_PASS = Pattern.compile("(08|40)...|HYT0.");

    // A shorter secret cannot be told from the words of a message, and hiding those would give it away.
    private static final int MIN_SECRET_LENGTH = 3;

    private final JdbcUrl url;
    private final java.sql.Driver driver;
    private final Map<String, String> login;
    private final List<String> secrets;

    GenericDriver(JdbcUrl url, java.sql.Driver driver, Map<String, String> login) {
        this.url = url;
        this.driver = driver;
        this.login = login;
        secrets = Stream.concat(url.secrets().stream(), Stream.ofNullable(login.get("password")))
                .filter(secret -> secret.length() >= MIN_SECRET_LENGTH)
                .toList();
    }

    @Override
    public Connection connect() {
        Properties properties = new Properties();
        properties.putAll(login);
        try {
            Connection connection = driver.connect(url.endpoint().text(), properties);
            if (connection == null) {
                throw new SQLException("the driver does not take this URL");
            }
            connection.setAutoCommit(true);
            return connection;
        } catch (SQLException failure) {
            String message = "Cannot connect to " + url + ": " + describe(failure) + ".";
            if (String.valueOf(failure.getSQLState()).startsWith("28")) {
                throw new MillraceException(message + " Check the options user and password.", shown(failure));
            }
            // No cause, since a driver may repeat a part of the URL in a form that cannot be recognised.
            throw new TransientException(message);
        }
    }

    @Override
    public Transactions transactions(Session session) {
        return new ConnectionTransactions(session);
    }

    @Override
    public String firstRowOnly() {
        return "";
    }

    /** On its own thread, since a driver may wait for the statement that it is to stop. */
    @Override
    public void interrupt(Connection connection) {
        Daemons.start("jdbc-abort", () -> abort(connection));
    }

    /** Some drivers commit when they are closed. */
    @Override
    public void disconnect(Connection connection) throws SQLException {
        try {
            if (!connection.getAutoCommit()) {
                connection.rollback();
            }
        } catch (SQLException failure) {
            abort(connection);
        }
        connection.close();
    }

    @Override
    public MillraceException explain(SQLException thrown) {
        SQLException failure = thrown instanceof BatchUpdateException && thrown.getNextException() != null
                ? thrown.getNextException()
                : thrown;
        String state = String.valueOf(failure.getSQLState());
        if (ROW_AT_FAULT.matcher(state).matches() || failure instanceof DataTruncation) {
            return new RefusedException(
                    describe(failure),
                    state.equals("23505") || state.equals("23000"),
                    RefusedException.UNKNOWN_ROW,
                    shown(failure));
        }
        String message = url + ": " + describe(failure) + ".";
        Throwable cause = shown(failure);
        if (MAY_PASS.matcher(state).matches()
                || failure instanceof SQLTransientException
                || failure instanceof SQLRecoverableException
                || failure instanceof SQLNonTransientConnectionException) {
            return cause == null ? new TransientException(message) : new TransientException(message, cause);
        }
        return new MillraceException(message, cause);
    }

    private static void abort(Connection connection) {
        try {
            connection.abort(Runnable::run);
        } catch (SQLException unsupported) {
            // Then its work stops after the current statement.
        }
    }

    /** The driver's own words, without the statement that it may add, or a secret. */
    private String describe(SQLException failure) {
        String message =
                String.valueOf(failure.getMessage()).replace(url.endpoint().text(), url.toString());
        for (String secret : secrets) {
            message = message.replace(secret, "***");
        }
        return message.replaceFirst("(?s); SQL statement:.*", "")
                .strip()
                .replaceAll("\\s*\\R\\s*", " ")
                .replaceFirst("\\.$", "");
    }

    /** The failure for a stack trace, unless that would show a secret. */
    private @Nullable Throwable shown(SQLException failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (secrets.stream().anyMatch(String.valueOf(cause.getMessage())::contains)) {
                return null;
            }
        }
        return failure;
    }
}
