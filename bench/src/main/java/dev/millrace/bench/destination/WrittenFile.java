package dev.millrace.bench.destination;

import dev.millrace.bench.contest.BenchmarkException;
import dev.millrace.bench.contest.Command;
import dev.millrace.bench.contest.Destination;
import dev.millrace.bench.data.Dataset;
import dev.millrace.bench.data.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;

/**
 * A file, which DuckDB reads back.
 *
 * @param reading what DuckDB selects from to read it
 */
public record WrittenFile(Path file, Dataset dataset, String reading) implements Destination {
    @Override
    public void reset() throws IOException {
        Files.deleteIfExists(file);
        Command.of("sync").run();
    }

    @Override
    public void verify() throws SQLException {
        try (Session session = new Session(DriverManager.getConnection("jdbc:duckdb:", streaming()))) {
            BenchmarkException.expect(
                    "columns",
                    dataset.declarations(Type::duckDb),
                    session.list("select column_name || ' ' || column_type from (describe from " + reading + ")"));
            session.execute(List.of("create view " + Dataset.TABLE + " as select columns(*)::text from " + reading));
            BenchmarkException.expect(
                    "values",
                    dataset.checksum(),
                    session.checksum(dataset.columns(), (row, position, type) -> row.getString(position)));
        }
    }

    private static Properties streaming() {
        Properties properties = new Properties();
        properties.setProperty("jdbc_stream_results", "true");
        return properties;
    }
}
