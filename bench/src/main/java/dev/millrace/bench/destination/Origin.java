package dev.millrace.bench.destination;

import dev.millrace.bench.contest.Command;
import dev.millrace.bench.data.Workload;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/** A database that Millrace reads changes from, and that the harness writes to as an application would. */
public interface Origin {
    String product();

    /** As Millrace takes it, without a password. */
    String url();

    /** With the password, so it goes to a program only in its environment. */
    String jdbcUrl();

    Command signIn(Command command);

    /** Leaves it empty. */
    void recreate() throws IOException, SQLException;

    /** Renews the table's statistics, and leaves no writes pending. */
    void settle() throws IOException, SQLException;

    default void apply(Workload workload) throws SQLException {
        try (Connection connection = DriverManager.getConnection(jdbcUrl())) {
            workload.apply(connection, true);
        }
    }
}
