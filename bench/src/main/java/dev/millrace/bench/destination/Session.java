package dev.millrace.bench.destination;

import dev.millrace.bench.data.Checksum;
import dev.millrace.bench.data.Column;
import dev.millrace.bench.data.Dataset;
import dev.millrace.bench.data.Type;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The few things that the harness asks of any database. */
record Session(Connection connection) implements AutoCloseable {
    /** Reads a value as the CSV file spells it. */
    interface Spelling {
        @Nullable
        String read(ResultSet row, int position, Type type) throws SQLException;
    }

    void execute(List<String> statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    /** The first column of a query's result. */
    List<String> list(String query) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            List<String> values = new ArrayList<>();
            while (rows.next()) {
                values.add(rows.getString(1));
            }
            return values;
        }
    }

    Checksum checksum(List<Column> columns, Spelling spelling) throws SQLException {
        // PostgreSQL's driver streams a result only within a transaction.
        connection.setAutoCommit(false);
        try (Statement statement = connection.createStatement()) {
            statement.setFetchSize(5_000);
            ResultSet rows = statement.executeQuery("select * from " + Dataset.TABLE);
            Checksum checksum = Checksum.EMPTY;
            @Nullable String[] row = new String[columns.size()];
            while (rows.next()) {
                for (int index = 0; index < row.length; index++) {
                    row[index] =
                            spelling.read(rows, index + 1, columns.get(index).type());
                }
                checksum = checksum.plus(row);
            }
            return checksum;
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
