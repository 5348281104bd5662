package dev.millrace.bench.job;

import dev.millrace.bench.contest.Command;
import dev.millrace.bench.contest.Contest;
import dev.millrace.bench.contest.Entrant;
import dev.millrace.bench.contest.Steps;
import dev.millrace.bench.data.Checksum;
import dev.millrace.bench.data.Dataset;
import dev.millrace.bench.data.Datasets;
import dev.millrace.bench.data.Type;
import dev.millrace.bench.data.Workload;
import dev.millrace.bench.destination.Origin;
import dev.millrace.bench.destination.PostgresDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Applies a backlog from a server's log: a quarter as many changes as the dataset has rows, to a table of half. */
public record CatchUp(Origin source, PostgresDatabase target, Datasets datasets, Path scratch) implements Job {
    @Override
    public Contest contest(Dataset whole) throws IOException, SQLException {
        Dataset dataset = datasets.get(whole.shape(), Math.max(200, whole.rows() / 2));
        Workload workload = Workload.of(dataset, dataset.rows() / 200, 40, 40, 20);
        Checksum expected = Replica.expected(target, dataset, workload);
        Replica replica = new Replica(source, target, dataset, "log");
        List<Entrant> entrants = new ArrayList<>();
        entrants.add(Millrace.entrant(
                replica.sync(),
                new Steps(
                        () -> {
                            replica.start();
                            source.apply(workload);
                        },
                        () -> replica.verify(expected))));
        entrants.add(new Debezium(replica, workload, scratch.resolve("debezium")).entrant());
        if (source instanceof PostgresDatabase publisher) {
            entrants.add(subscriber(publisher, replica, workload, expected));
        }
        return new Contest(
                String.format(
                        Locale.ROOT, "Catch up on %,d changes, %s to PostgreSQL", workload.changes(), source.product()),
                entrants);
    }

    /** Timed from being enabled until the last transaction shows. */
    private Entrant subscriber(PostgresDatabase publisher, Replica replica, Workload workload, Checksum expected) {
        Dataset dataset = replica.dataset();
        String wait = "do $$ begin for turn in 1..100000 loop exit when exists (select from " + Dataset.TABLE
                + " where " + workload.key() + " = " + workload.highestKeyAfter(workload.transactions() - 1)
                + "); perform pg_sleep(0.005); end loop; end $$";
        Steps steps = new Steps(
                () -> {
                    replica.fillSource();
                    Psql.transaction(
                                    target,
                                    dataset.createTable(Type::postgres),
                                    Psql.copyFrozen(dataset),
                                    PostgresToPostgres.addKey(dataset))
                            .run();
                    publisher.execute(List.of("create publication bench for table " + Dataset.TABLE));
                    target.execute(List.of("create subscription bench connection '" + publisher.url() + "?password="
                            + publisher.password()
                            + "' publication bench with (enabled = false, copy_data = false, binary = true)"));
                    target.settle();
                    publisher.apply(workload);
                },
                () -> {
                    target.execute(List.of("drop subscription bench"));
                    replica.verify(expected);
                });
        Command enable = target.signIn(Command.of(
                "psql",
                "--no-psqlrc",
                "--set=ON_ERROR_STOP=1",
                target.url(),
                "--command=alter subscription bench enable",
                "--command=" + wait));
        return new Entrant("subscriber", "PostgreSQL's subscriber", enable, steps, "1x, aim 1.5x");
    }
}
