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
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/** Copies a table and its primary key to an empty database on the same server. */
public record PostgresToPostgres(PostgresDatabase target, Path scratch) implements Job {
    private static final int PGCOPYDB_JOBS = 2 * Runtime.getRuntime().availableProcessors();

    @Override
    public Contest contest(Dataset dataset) throws IOException, SQLException {
        PostgresDatabase source = load(target, dataset);
        Destination table = new PostgresTable(target, dataset, List.of(), List.of(dataset.key()));
        Command millrace = target.signIn(Millrace.sync(source.url(), target.url(), "--table", TABLE));
        return new Contest(
                "PostgreSQL to PostgreSQL",
                List.of(
                        Millrace.entrant(millrace, table),
                        new Entrant("pgcopydb", "pgcopydb", pgcopydb(source), table, "1.3x"),
                        new Entrant("pgloader", "pgloader", pgloader(source), table, "4x"),
                        new Entrant("psql", "`psql` binary COPY pipe", pipe(source, dataset), table, "aim 1x")));
    }

    /** Puts the rows in a database of their own. */
    static PostgresDatabase load(PostgresDatabase server, Dataset dataset) throws IOException, SQLException {
        PostgresDatabase source = server.sibling("source_" + dataset.rows());
        source.recreate();
        Psql.transaction(source, dataset.createTable(Type::postgres), Psql.copyFrozen(dataset), addKey(dataset))
                .run();
        // Tools plan their splits from statistics, which a table in use would have.
        source.execute(List.of("vacuum analyze " + TABLE));
        return source;
    }

    private Command pgcopydb(PostgresDatabase source) throws SQLException {
        long partKilobytes = source.bytes(TABLE) / 1024 / PGCOPYDB_JOBS + 1;
        return target.signIn(Command.of(
                "pgcopydb",
                "clone",
                "--source=" + source.url(),
                "--target=" + target.url(),
                "--dir=" + scratch.resolve("pgcopydb").toAbsolutePath(),
                "--table-jobs=" + PGCOPYDB_JOBS,
                "--split-tables-larger-than=" + partKilobytes + "kB",
                "--restart",
                "--skip-large-objects",
                "--skip-extensions"));
    }

    /** Larger batches exhaust its heap, and more workers than its default only slow it down. */
    private Command pgloader(PostgresDatabase source) {
        return target.signIn(Command.of(
                "pgloader",
                "--on-error-stop",
                "--root-dir",
                scratch.resolve("pgloader").toAbsolutePath().toString(),
                "--with",
                "prefetch rows = 10000",
                "--with",
                "batch rows = 10000",
                source.url(),
                target.url()));
    }

    private Command pipe(PostgresDatabase source, Dataset dataset) {
        Command write = Psql.transaction(
                target,
                dataset.createTable(Type::postgres),
                "copy " + TABLE + " from stdin (format binary, freeze)",
                addKey(dataset));
        return write.fedBy(Psql.transaction(source, "copy " + TABLE + " to stdout (format binary)"));
    }

    static String addKey(Dataset dataset) {
        return "alter table " + TABLE + " add primary key (" + dataset.key() + ")";
    }
}
