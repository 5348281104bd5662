package dev.millrace.bench.job;

import static java.util.stream.Collectors.joining;

import dev.millrace.bench.contest.Contest;
import dev.millrace.bench.contest.Destination;
import dev.millrace.bench.contest.Entrant;
import dev.millrace.bench.data.Dataset;
import dev.millrace.bench.destination.Counts;
import dev.millrace.bench.program.ParseWithFastCsv;
import dev.millrace.bench.program.ParseWithMillrace;
import dev.millrace.bench.program.RunInDuckDb;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Parses a CSV file into typed values, and keeps none. FastCSV can use only one thread. */
public record ParseCsv(Path scratch, boolean allCores) implements Job {
    @Override
    public Contest contest(Dataset dataset) throws SQLException {
        Path answer = scratch.resolve("counts.txt");
        Destination counts = Counts.of(answer, dataset);
        String threads = allCores ? Java.CORES : "1";
        String query = "select count(columns(*)) from " + dataset.readCsv(dataset.csv());
        List<Entrant> entrants = new ArrayList<>(List.of(
                Millrace.entrant(Java.run(ParseWithMillrace.class, dataset.csv(), threads, answer), counts),
                new Entrant(
                        "duckdb",
                        "DuckDB",
                        Java.run(RunInDuckDb.class, query, threads, answer),
                        counts,
                        "1x, aim 2x")));
        if (!allCores) {
            String types = dataset.columns().stream()
                    .map(column -> column.type().name())
                    .collect(joining(","));
            entrants.add(new Entrant(
                    "fastcsv",
                    "FastCSV",
                    Java.run(ParseWithFastCsv.class, dataset.csv(), types, answer),
                    counts,
                    "1.8x"));
        }
        return new Contest("Typed CSV parse, " + (allCores ? threads + " threads" : "1 thread"), entrants);
    }
}
