package dev.millrace.bench.job;

import static dev.millrace.bench.data.Dataset.TABLE;
import static java.util.stream.Collectors.joining;

import dev.millrace.bench.contest.Command;
import dev.millrace.bench.contest.Contest;
import dev.millrace.bench.contest.Destination;
import dev.millrace.bench.contest.Entrant;
import dev.millrace.bench.data.Dataset;
import dev.millrace.bench.data.Type;
import dev.millrace.bench.destination.MariadbDatabase;
import dev.millrace.bench.destination.MariadbTable;
import dev.millrace.bench.destination.PostgresDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/** Loads a new MariaDB table from a CSV file, or with its primary key from PostgreSQL. */
public record ToMariadb(PostgresDatabase postgres, MariadbDatabase target, boolean fromCsv) implements Job {
    @Override
    public Contest contest(Dataset dataset) throws IOException, SQLException {
        PostgresDatabase source = PostgresToPostgres.load(postgres, dataset);
        Destination table = new MariadbTable(target, dataset, fromCsv ? List.of() : List.of(dataset.key()));
        Command millrace = fromCsv
                ? Millrace.sync(dataset.csv().toString(), target.url(), "--into", TABLE)
                : source.signIn(Millrace.sync(source.url(), target.url()));
        return new Contest(
                (fromCsv ? "CSV" : "PostgreSQL") + " to MariaDB",
                List.of(
                        Millrace.entrant(target.signIn(millrace), table),
                        new Entrant(
                                "mariadb",
                                "`LOAD DATA LOCAL` of a ready file",
                                loadData(source, target, dataset, !fromCsv),
                                table,
                                "1x, aim 1.5x")));
    }

    /** Exports the rows in the very form that LOAD DATA reads, and returns the command that makes their table. */
    static Command loadData(PostgresDatabase source, MariadbDatabase target, Dataset dataset, boolean keyed)
            throws IOException {
        Path file = dataset.as("tsv");
        String values = dataset.columns().stream()
                .map(column -> column.name() + (column.type() == Type.BOOLEAN ? "::int" : ""))
                .collect(joining(", "));
        Psql.transaction(source, "\\copy (select " + values + " from " + TABLE + " order by 1) to '" + file + "'")
                .run();
        String create = dataset.createTable(Type::mariadb)
                .replaceFirst("\\)$", keyed ? ", primary key (" + dataset.key() + "))" : ")");
        return target.client(
                create + "; load data local infile '" + file + "' into table " + TABLE + " character set utf8mb4");
    }
}
