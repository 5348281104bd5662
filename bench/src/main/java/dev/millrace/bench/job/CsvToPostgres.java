package dev.millrace.bench.job;

import static dev.millrace.bench.data.Dataset.TABLE;

import dev.millrace.bench.contest.Command;
import dev.millrace.bench.contest.Contest;
import dev.millrace.bench.contest.Destination;
import dev.millrace.bench.contest.Entrant;
import dev.millrace.bench.data.Dataset;
import dev.millrace.bench.data.Type;
import dev.millrace.bench.destination.PostgresDatabase;
import dev.millrace.bench.destination.PostgresTable;
import java.util.List;

/** Loads a CSV file into a table that the tool creates, or into an empty one that exists. */
public record CsvToPostgres(PostgresDatabase target, boolean tableExists) implements Job {
    @Override
    public Contest contest(Dataset dataset) {
        String create = dataset.createTable(Type::postgres);
        Destination table = new PostgresTable(target, dataset, tableExists ? List.of(create) : List.of(), List.of());
        Command millrace = target.signIn(Millrace.sync(dataset.csv().toString(), target.url(), "--into", TABLE));
        Command psql = Psql.transaction(target, tableExists ? "truncate " + TABLE : create, Psql.copyFrozen(dataset));
        return new Contest(
                "CSV to PostgreSQL, " + (tableExists ? "empty table" : "new table"),
                List.of(
                        Millrace.entrant(millrace, table),
                        new Entrant("psql", "`psql \\copy`", psql, table, "1.7x, aim 2x")));
    }
}
