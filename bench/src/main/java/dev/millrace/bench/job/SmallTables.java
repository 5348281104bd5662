package dev.millrace.bench.job;

import static dev.millrace.bench.data.Dataset.TABLE;

import dev.millrace.bench.contest.Command;
import dev.millrace.bench.contest.Contest;
import dev.millrace.bench.contest.Destination;
import dev.millrace.bench.contest.Entrant;
import dev.millrace.bench.data.Dataset;
import dev.millrace.bench.destination.PostgresCopy;
import dev.millrace.bench.destination.PostgresDatabase;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Copies a PostgreSQL database of 1,000 tables, each with a primary key and 100 rows. */
public record SmallTables(PostgresDatabase target) implements Job {
    private static final int TABLES = 1000;
    private static final int ROWS = 100;

    @Override
    public Contest contest(Dataset dataset) throws IOException, SQLException {
        PostgresDatabase source = PostgresToPostgres.load(target, dataset);
        List<String> statements = new ArrayList<>();
        for (int index = 0; index < TABLES; index++) {
            statements.add("create table t" + index + " as select * from " + TABLE + " where " + dataset.key()
                    + " between " + (index * ROWS + 1) + " and " + (index + 1) * ROWS);
            statements.add("alter table t" + index + " add primary key (" + dataset.key() + ")");
        }
        statements.addAll(List.of("drop table " + TABLE, "vacuum analyze"));
        source.execute(statements);
        Destination copy = new PostgresCopy(target, source);
        Command pipe = target.signIn(
                        Command.of("psql", "--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1", target.url()))
                .fedBy(Command.of("pg_dump", source.url()));
        return new Contest(
                "1,000 small tables",
                List.of(
                        Millrace.entrant(target.signIn(Millrace.sync(source.url(), target.url())), copy),
                        new Entrant("psql", "`pg_dump` piped to `psql`", pipe, copy, "1x, aim 2x")));
    }
}
