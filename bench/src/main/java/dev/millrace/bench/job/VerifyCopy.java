package dev.millrace.bench.job;

import static dev.millrace.bench.data.Dataset.TABLE;

import dev.millrace.bench.contest.Command;
import dev.millrace.bench.contest.Contest;
import dev.millrace.bench.contest.Destination;
import dev.millrace.bench.contest.Entrant;
import dev.millrace.bench.data.Dataset;
import dev.millrace.bench.destination.PostgresDatabase;
import dev.millrace.bench.destination.PostgresTable;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** Verifies a PostgreSQL table against its equal copy, and makes that copy again for comparison. */
public record VerifyCopy(PostgresDatabase target) implements Job {
    @Override
    public Contest contest(Dataset dataset) throws IOException, SQLException {
        PostgresDatabase source = PostgresToPostgres.load(target, dataset);
        Destination table = new PostgresTable(target, dataset, List.of(), List.of(dataset.key()));
        Command copy = target.signIn(Millrace.sync(source.url(), target.url(), "--table", TABLE));
        Command verify =
                target.signIn(Command.of("./millrace", "verify", source.url(), target.url(), "--table", TABLE));
        return new Contest(
                "Verify PostgreSQL against PostgreSQL",
                List.of(
                        Millrace.entrant(verify, new Copied(table, copy, target)),
                        new Entrant("copy", "`millrace sync` of the same table", copy, table, "1x, aim 2x")));
    }

    /** A finished copy. The command exits with 0 only if it finds that equal, and the harness checks that it is. */
    private record Copied(Destination table, Command copy, PostgresDatabase database) implements Destination {
        @Override
        public void reset() throws IOException, SQLException {
            table.reset();
            copy.run();
            database.execute(List.of("vacuum analyze " + TABLE, "checkpoint"));
        }

        @Override
        public void verify() throws IOException, SQLException {
            table.verify();
        }
    }
}
