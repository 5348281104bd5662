package dev.millrace.bench.job;

import dev.millrace.bench.contest.Command;
import dev.millrace.bench.contest.Contest;
import dev.millrace.bench.contest.Destination;
import dev.millrace.bench.contest.Entrant;
import dev.millrace.bench.data.Dataset;
import dev.millrace.bench.destination.WrittenFile;
import dev.millrace.bench.program.RunInDuckDb;
import java.nio.file.Path;
import java.util.List;

/** Converts a CSV file to Parquet with Snappy, which is both tools' default. */
public record CsvToParquet(Path file) implements Job {
    @Override
    public Contest contest(Dataset dataset) {
        Destination written = new WrittenFile(file, dataset, "'" + file + "'");
        return new Contest(
                "CSV to Parquet",
                List.of(
                        Millrace.entrant(Millrace.sync(dataset.csv().toString(), file.toString()), written),
                        new Entrant("duckdb", "DuckDB", duckDb(dataset, file), written, "0.67x, aim above 1x")));
    }

    static Command duckDb(Dataset dataset, Path file) {
        return Java.run(
                RunInDuckDb.class, "copy (from " + dataset.readCsv(dataset.csv()) + ") to '" + file + "'", Java.CORES);
    }
}
