package dev.millrace.bench.destination;

import static java.util.stream.Collectors.joining;

import dev.millrace.bench.contest.BenchmarkException;
import dev.millrace.bench.contest.Destination;
import dev.millrace.bench.data.Dataset;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;

/** A file with each column's count of values that are not NULL. */
public record Counts(Path file, String expected) implements Destination {
    public static Counts of(Path file, Dataset dataset) throws SQLException {
        try (Session session = new Session(DriverManager.getConnection("jdbc:duckdb:"))) {
            String counts = dataset.columns().stream()
                    .map(column -> "count(" + column.name() + ")")
                    .collect(joining(", "));
            return new Counts(
                    file,
                    session.list("select concat_ws(',', " + counts + ") from " + dataset.readCsv(dataset.csv()))
                            .get(0));
        }
    }

    @Override
    public void reset() throws IOException {
        Files.deleteIfExists(file);
    }

    @Override
    public void verify() throws IOException {
        BenchmarkException.expect("counts", expected, Files.readString(file));
    }
}
