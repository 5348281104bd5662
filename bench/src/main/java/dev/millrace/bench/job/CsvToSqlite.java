package dev.millrace.bench.job;

import static dev.millrace.bench.data.Dataset.TABLE;

import dev.millrace.bench.contest.Command;
import dev.millrace.bench.contest.Contest;
import dev.millrace.bench.contest.Entrant;
import dev.millrace.bench.data.Dataset;
import dev.millrace.bench.data.Type;
import dev.millrace.bench.destination.SqliteTable;
import java.nio.file.Path;
import java.util.List;

/** Loads a CSV file into a typed table in a new SQLite file. */
public record CsvToSqlite(Path file) implements Job {
    @Override
    public Contest contest(Dataset dataset) {
        Command millrace = Millrace.sync(dataset.csv().toString(), "sqlite:" + file, "--into", TABLE);
        Command sqlite = Command.of(
                "sqlite3",
                "-bail",
                "-init",
                "/dev/null",
                file.toString(),
                "pragma page_size = 65536",
                dataset.createTable(Type::sqlite),
                ".import --csv --skip 1 " + dataset.csv() + " " + TABLE);
        return new Contest(
                "CSV to SQLite",
                List.of(
                        Millrace.entrant(millrace, new SqliteTable(file, dataset, false)),
                        new Entrant(
                                "sqlite3",
                                "`sqlite3 .import`",
                                sqlite,
                                new SqliteTable(file, dataset, true),
                                "1.5x, aim 2x")));
    }
}
