package dev.millrace.bench.job;

import dev.millrace.bench.contest.Contest;
import dev.millrace.bench.contest.Entrant;
import dev.millrace.bench.contest.Steps;
import dev.millrace.bench.data.Dataset;
import dev.millrace.bench.data.Datasets;
import dev.millrace.bench.destination.Origin;
import dev.millrace.bench.destination.PostgresDatabase;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/**
 * A run with nothing to do, on a small table and on the whole dataset.
 *
 * @param sources gives the source database of a name
 */
public record IdleRun(Function<String, Origin> sources, String mechanism, PostgresDatabase target, Datasets datasets)
        implements Job {
    private static final int FEW_ROWS = 1000;

    @Override
    public Contest contest(Dataset dataset) throws IOException {
        return new Contest(
                "Idle `--changes " + mechanism + "`, " + sources.apply("source").product(),
                List.of(
                        entrant("small", datasets.get(dataset.shape(), FEW_ROWS), ""),
                        entrant("source", dataset, "1x")));
    }

    private Entrant entrant(String name, Dataset dataset, String goal) {
        Replica replica = new Replica(sources.apply(name), target.sibling("copy_of_" + name), dataset, mechanism);
        AtomicBoolean started = new AtomicBoolean();
        Steps steps = new Steps(
                () -> {
                    if (!started.getAndSet(true)) {
                        replica.start();
                    }
                    // Gets past what the other entrant has put in the server's log.
                    replica.sync().run();
                },
                () -> replica.verify(dataset.checksum()));
        return new Entrant(
                Millrace.TOOL,
                String.format(Locale.ROOT, "Millrace, %,d rows", dataset.rows()),
                replica.sync(),
                steps,
                goal);
    }
}
