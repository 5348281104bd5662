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
import dev.millrace.bench.program.WriteChanges;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;

/**
 * An application's writes, without Millrace's triggers and with them.
 *
 * @param grouped whether a transaction has 100 changes rather than one
 */
public record TriggerCost(Origin source, boolean grouped, PostgresDatabase target, Datasets datasets) implements Job {
    @Override
    public Contest contest(Dataset whole) throws IOException, SQLException {
        Dataset dataset = datasets.get(whole.shape(), Math.max(200, whole.rows() / 10));
        Workload workload = grouped
                ? Workload.of(dataset, dataset.rows() / 200, 40, 40, 20)
                : Workload.of(dataset, dataset.rows() / 50, 1, 1, 1);
        Checksum expected = Replica.expected(target, dataset, workload);
        Replica replica = new Replica(source, target, dataset, "triggers");
        Command write =
                Java.run(WriteChanges.class, workload.argument(), grouped).with("SOURCE_JDBC", source.jdbcUrl());
        Steps.Step check = () -> {
            replica.sync().run();
            replica.verify(expected);
        };
        return new Contest(
                String.format(
                        Locale.ROOT,
                        "%,d changes to %s, %d in a transaction",
                        workload.changes(),
                        source.product(),
                        grouped ? 100 : 1),
                List.of(
                        new Entrant("plain", "Without triggers", write, new Steps(replica::fillSource, check), ""),
                        new Entrant(
                                Millrace.TOOL,
                                "With Millrace's triggers",
                                write,
                                new Steps(replica::start, check),
                                "")));
    }
}
