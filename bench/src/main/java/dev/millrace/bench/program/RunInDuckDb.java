package dev.millrace.bench.program;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Runs one statement. Arguments: the statement, the threads, and for a query of counts a file for the answer. */
public final class RunInDuckDb {
    private RunInDuckDb() {}

    public static void main(String[] arguments) throws IOException, SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement()) {
            statement.execute("set threads = " + arguments[1]);
            // Only now, since the driver unpacks a library that DuckDB's own programs have at hand.
            Stopwatch watch = new Stopwatch();
            if (!statement.execute(arguments[0])) {
                watch.stop();
                return;
            }
            ResultSet answer = statement.getResultSet();
            answer.next();
            long[] counts = new long[answer.getMetaData().getColumnCount()];
            for (int column = 0; column < counts.length; column++) {
                counts[column] = answer.getLong(column + 1);
            }
            watch.finish(arguments[2], counts);
        }
    }
}
