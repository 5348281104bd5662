package dev.millrace.bench.job;

import static dev.millrace.bench.data.Dataset.TABLE;

import dev.millrace.bench.contest.Command;
import dev.millrace.bench.contest.Contest;
import dev.millrace.bench.contest.Destination;
import dev.millrace.bench.contest.Entrant;
import dev.millrace.bench.data.Dataset;
import dev.millrace.bench.data.Type;
import dev.millrace.bench.destination.MariadbDatabase;
import dev.millrace.bench.destination.PostgresDatabase;
import dev.millrace.bench.destination.PostgresTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Copies a table and its primary key. Every tool is told to make booleans and UUIDs of the columns that hold them. */
public record MariadbToPostgres(MariadbDatabase server, PostgresDatabase target, Path scratch) implements Job {
    @Override
    public Contest contest(Dataset dataset) throws IOException, SQLException {
        MariadbDatabase source = server.sibling("source_" + dataset.rows());
        source.recreate();
        ToMariadb.loadData(PostgresToPostgres.load(target, dataset), source, dataset, true)
                .run();
        source.client("analyze table " + TABLE).run();
        Destination table = new PostgresTable(target, dataset, List.of(), List.of(dataset.key()));
        List<String> arguments = new ArrayList<>(List.of(source.url(), target.url()));
        dataset.columns().stream()
                .filter(column -> column.type() == Type.BOOLEAN || column.type() == Type.UUID)
                .forEach(column -> arguments.add(
                        "--type=" + column.name() + "=" + column.type().postgres()));
        Command pipe = Psql.transaction(
                        target,
                        dataset.createTable(Type::postgres),
                        "copy " + TABLE + " from stdin (null 'NULL', freeze)",
                        PostgresToPostgres.addKey(dataset))
                .fedBy(source.client("select * from " + TABLE));
        return new Contest(
                "MariaDB to PostgreSQL",
                List.of(
                        Millrace.entrant(
                                target.signIn(source.signIn(Millrace.sync(arguments.toArray(String[]::new)))), table),
                        new Entrant("pgloader", "pgloader", pgloader(source), table, "3.5x, aim 5x"),
                        new Entrant("psql", "`mariadb --quick` piped to `psql`", source.signIn(pipe), table, "1x")));
    }

    private Command pgloader(MariadbDatabase source) throws IOException {
        Path script = Files.writeString(
                scratch.resolve("mariadb.load"), """
                load database from %s into %s
                with on error stop, prefetch rows = 10000, batch rows = 10000
                cast type char to uuid drop typemod, type datetime to timestamp drop typemod, type bigint to bigint drop typemod
                alter schema '%s' rename to 'public';
                """.formatted(source.url(), target.url(), source.name()));
        return target.signIn(source.signIn(Command.of(
                "pgloader",
                "--root-dir",
                scratch.resolve("pgloader").toAbsolutePath().toString(),
                script.toString())));
    }
}
