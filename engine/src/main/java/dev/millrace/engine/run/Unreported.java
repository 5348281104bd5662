package dev.millrace.engine.run;

import dev.millrace.sdk.schema.TableName;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What has been committed since the last report. For one thread at a time. */
public final class Unreported {
    private final Map<TableName, TableReport> tables = new LinkedHashMap<>();
    private long since = System.nanoTime();

    public void add(TableReport table) {
        tables.merge(table.name(), table, TableReport::plus);
    }

    public Report take() {
        long now = System.nanoTime();
        Report report = new Report(List.copyOf(tables.values()), Duration.ofNanos(now - since));
        tables.clear();
        since = now;
        return report;
    }
}
