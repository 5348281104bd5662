package dev.millrace.bench.job;

import dev.millrace.bench.contest.Command;
import dev.millrace.bench.contest.Contest;
import dev.millrace.bench.contest.Destination;
import dev.millrace.bench.contest.Entrant;
import dev.millrace.bench.data.Dataset;
import dev.millrace.bench.destination.PostgresDatabase;
import dev.millrace.bench.destination.PostgresTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Loads JSON Lines or Parquet into a new table, beside our own load of the same rows from CSV. */
public record FormatToPostgres(PostgresDatabase target, boolean parquet) implements Job {
    @Override
    public Contest contest(Dataset dataset) throws IOException {
        Path file = dataset.as(parquet ? "parquet" : "jsonl");
        if (Files.notExists(file)) {
            // DuckDB's JSON would round decimals to doubles.
            (parquet
                            ? CsvToParquet.duckDb(dataset, file)
                            : Millrace.sync(dataset.csv().toString(), file.toString()))
                    .run();
        }
        Destination table = new PostgresTable(target, dataset, List.of(), List.of());
        return new Contest(
                (parquet ? "Parquet" : "JSON Lines") + " to PostgreSQL",
                List.of(
                        Millrace.entrant(load(file), table),
                        new Entrant(Millrace.TOOL, "Millrace from CSV", load(dataset.csv()), table, "0.67x, aim 1x")));
    }

    private Command load(Path file) {
        return target.signIn(Millrace.sync(file.toString(), target.url(), "--into", Dataset.TABLE));
    }
}
