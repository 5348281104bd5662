package dev.millrace.bench.program;

import dev.millrace.bench.data.Workload;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/** Times an application's writes to SOURCE_JDBC. Arguments: the workload, and whether its statements share transactions. */
public final class WriteChanges {
    private WriteChanges() {}

    public static void main(String[] arguments) throws SQLException {
        try (Connection connection = DriverManager.getConnection(System.getenv("SOURCE_JDBC"))) {
            Stopwatch watch = new Stopwatch();
            Workload.parse(arguments[0]).apply(connection, Boolean.parseBoolean(arguments[1]));
            watch.stop();
        }
    }
}
