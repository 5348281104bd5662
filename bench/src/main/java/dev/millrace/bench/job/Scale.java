package dev.millrace.bench.job;

import dev.millrace.bench.contest.Contest;
import dev.millrace.bench.contest.Entrant;
import dev.millrace.bench.data.Dataset;
import dev.millrace.bench.data.Datasets;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** Sets Millrace against itself on ten times the rows, in a heap far smaller than the data. */
public record Scale(Job job, Datasets datasets) implements Job {
    private static final int FACTOR = 10;
    private static final String HEAP = "-Xmx256m";

    @Override
    public Contest contest(Dataset dataset) throws IOException, SQLException {
        Contest small = job.contest(dataset);
        Contest large = job.contest(datasets.get(dataset.shape(), dataset.rows() * FACTOR));
        return new Contest(
                small.title() + ", `" + HEAP + "`",
                List.of(
                        confine(small.baseline(), "Millrace", ""),
                        confine(large.baseline(), "Millrace, " + FACTOR + "x the rows", "at most " + FACTOR + "x")));
    }

    private static Entrant confine(Entrant entrant, String label, String goal) {
        return new Entrant(
                entrant.tool(), label, entrant.command().with("JAVA_OPTS", HEAP), entrant.destination(), goal);
    }
}
