package dev.millrace.bench.job;

import dev.millrace.bench.contest.BenchmarkException;
import dev.millrace.bench.contest.Command;
import dev.millrace.bench.data.Checksum;
import dev.millrace.bench.data.Column;
import dev.millrace.bench.data.Dataset;
import dev.millrace.bench.data.Type;
import dev.millrace.bench.data.Workload;
import dev.millrace.bench.destination.Origin;
import dev.millrace.bench.destination.PostgresDatabase;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * A dataset in a source, and the PostgreSQL database that Millrace keeps in step with it.
 *
 * @param mechanism the value of {@code --changes}
 */
record Replica(Origin source, PostgresDatabase target, Dataset dataset, String mechanism) {
    static final String HEAP = "-Xmx256m";

    /** What the table holds after a workload, worked out in a database that no tool reads or writes. */
    static Checksum expected(PostgresDatabase server, Dataset dataset, Workload workload)
            throws IOException, SQLException {
        PostgresDatabase reference = PostgresToPostgres.load(server, dataset);
        reference.apply(workload);
        return reference.checksum(dataset);
    }

    /** Makes both ends afresh, with the rows in the source alone. */
    void fillSource() throws IOException, SQLException {
        target.recreate();
        source.recreate();
        source.signIn(Millrace.sync(
                        dataset.csv().toString(), source.url(), "--into", Dataset.TABLE, "--key", dataset.key()))
                .run();
        source.settle();
    }

    /** The same, and then the flow's first load. */
    void start() throws IOException, SQLException {
        fillSource();
        sync().run();
        target.settle();
    }

    Command sync(String... flags) {
        List<String> arguments = new ArrayList<>(List.of(source.url(), target.url(), "--changes", mechanism));
        arguments.addAll(List.of(flags));
        for (Column column : dataset.columns()) {
            if (!(source instanceof PostgresDatabase)
                    && (column.type() == Type.BOOLEAN || column.type() == Type.UUID)) {
                arguments.add("--type=" + column.name() + "=" + column.type().postgres());
            }
        }
        return target.signIn(source.signIn(Millrace.sync(arguments.toArray(String[]::new))))
                .with("JAVA_OPTS", HEAP);
    }

    void verify(Checksum expected) throws SQLException {
        BenchmarkException.expect("values", expected, target.checksum(dataset));
    }
}
