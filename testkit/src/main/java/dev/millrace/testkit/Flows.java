package dev.millrace.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.engine.check.SourceChecks;
import dev.millrace.engine.flow.Flow;
import dev.millrace.engine.flow.Mapping;
import dev.millrace.engine.flow.Pick;
import dev.millrace.engine.flow.Side;
import dev.millrace.engine.open.Connectors;
import dev.millrace.engine.open.Opener;
import dev.millrace.engine.preview.Preview;
import dev.millrace.engine.run.Report;
import dev.millrace.engine.run.Sync;
import dev.millrace.sdk.connector.Connector;
import dev.millrace.sdk.internal.Futures;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.state.Counts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs flows for tests, with the connectors on the class path. */
public final class Flows {
    private Flows() {}

    /** Puts a sample in a target, and returns that target. */
    public static Side fill(Side target, Sample sample) {
        complete(sync(new MemorySource(sample), Flow.of(MemorySource.SIDE, target)));
        return target;
    }

    /** The text of a table's rows, read as the columns and types of a sample with its name. */
    public static List<List<@Nullable String>> read(Side source, Sample shape) {
        Map<String, DataType> types = new HashMap<>();
        shape.table().columns().forEach(column -> types.put(column.name(), column.type()));
        Pick pick = new Pick(
                List.of(shape.table().name().name()),
                List.of(),
                null,
                null,
                shape.table().columnNames(),
                List.of());
        try (Opener opener = opener()) {
            Preview all = Preview.of(
                            opener.source(source),
                            pick,
                            new Mapping(null, null, Map.of(), types, false),
                            Integer.MAX_VALUE,
                            notice -> {})
                    .get(0);
            assertThat(all.problems()).isEmpty();
            return all.rows();
        }
    }

    /** Makes the checks of {@code millrace connector test} on whatever rows a source has. */
    public static void assertConforms(Side source) {
        List<SourceChecks.Result> results = new ArrayList<>();
        try (Opener opener = opener()) {
            new SourceChecks(opener.source(source), results::add).run(List.of());
        }
        assertThat(results).isNotEmpty().allMatch(result -> result.problem() == null);
    }

    static Opener opener() {
        return new Opener(Connectors.installed(), notice -> {});
    }

    static Sync sync(MemorySource source, Flow flow) {
        List<Connector> connectors = new ArrayList<>(List.of(source));
        connectors.addAll(Connectors.installed().all());
        return new Sync(flow, new Connectors(connectors), notice -> {});
    }

    /** Runs to the end, and throws the first failure if there is one. */
    static Counts complete(Sync sync) {
        Report report = sync.run();
        for (Throwable failure : report.failures()) {
            throw Futures.unchecked(failure);
        }
        return report.total();
    }
}
