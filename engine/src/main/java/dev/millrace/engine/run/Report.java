package dev.millrace.engine.run;

import dev.millrace.sdk.state.Counts;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** What a run did. */
public record Report(List<TableReport> tables, Caveats caveats, Duration duration) {
    /** The report of a run that created no table. */
    public Report(List<TableReport> tables, Duration duration) {
        this(tables, Caveats.NONE, duration);
    }

    /** Several runs as one, with a line for each table that none of them failed on. */
    public static Report join(List<Report> runs) {
        Map<Object, TableReport> tables = new LinkedHashMap<>();
        runs.stream()
                .flatMap(run -> run.tables().stream())
                .forEach(table ->
                        tables.merge(table.failure() == null ? table.name() : table, table, TableReport::plus));
        return new Report(
                List.copyOf(tables.values()),
                runs.stream().map(Report::caveats).reduce(Caveats.NONE, Caveats::plus),
                runs.stream().map(Report::duration).reduce(Duration.ZERO, Duration::plus));
    }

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
