package dev.millrace.engine.run;

import dev.millrace.sdk.state.Counts;
import java.time.Duration;
import java.util.List;
import java.util.Objects;

/** What a run did. */
public record Report(List<TableReport> tables, Duration duration) {
    public Counts total() {
        return tables.stream().map(TableReport::counts).reduce(Counts.NONE, Counts::plus);
    }

    /** Each distinct failure once. Linked tables fail together. */
    public List<Throwable> failures() {
        return tables.stream()
                .map(TableReport::failure)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }
}
