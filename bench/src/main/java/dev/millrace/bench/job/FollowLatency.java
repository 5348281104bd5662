package dev.millrace.bench.job;

import dev.millrace.bench.contest.Command;
import dev.millrace.bench.contest.Contest;
import dev.millrace.bench.contest.Entrant;
import dev.millrace.bench.contest.Steps;
import dev.millrace.bench.data.Checksum;
import dev.millrace.bench.data.Dataset;
import dev.millrace.bench.data.Datasets;
import dev.millrace.bench.data.Workload;
import dev.millrace.bench.destination.Origin;
import dev.millrace.bench.destination.PostgresDatabase;
import dev.millrace.bench.program.TimeCommits;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** The time from a commit until the target shows it, at 1,000 changes a second. */
public record FollowLatency(Origin source, PostgresDatabase target, Datasets datasets) implements Job {
    private static final long MOST_TRANSACTIONS = 3_200;
    private static final long FEWEST_TRANSACTIONS = 500;

    @Override
    public Contest contest(Dataset whole) throws IOException, SQLException {
        long transactions = Math.max(FEWEST_TRANSACTIONS, Math.min(MOST_TRANSACTIONS, whole.rows() / 100));
        Dataset dataset = datasets.get(whole.shape(), 50 * transactions);
        Workload workload = Workload.of(dataset, transactions, 5, 5, 0);
        Checksum expected = Replica.expected(target, dataset, workload);
        Replica replica = new Replica(source, target, dataset, "log");
        Command timing = replica.sync("--follow")
                .under(Java.run(TimeCommits.class, workload.argument()).words().toArray(String[]::new))
                .with("SOURCE_JDBC", source.jdbcUrl())
                .with("TARGET_JDBC", target.jdbcUrl());
        return new Contest(
                "Commit to visible (p99), " + source.product() + " to PostgreSQL",
                List.of(new Entrant(
                        Millrace.TOOL,
                        "Millrace",
                        timing,
                        new Steps(replica::start, () -> replica.verify(expected)),
                        "under 0.25 s, aim 0.05 s")));
    }
}
