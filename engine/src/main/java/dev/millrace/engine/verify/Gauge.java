package dev.millrace.engine.verify;

import dev.millrace.engine.run.Progress;
import dev.millrace.sdk.schema.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How far a verification has got. Rows of both ends count. Threads may share it. */
final class Gauge {
    private final Map<TableName, Progress.Active> active = new HashMap<>();
    private int tables;
    private int tablesDone;
    private long rowsRead;

    synchronized void expect(int count) {
        tables = count;
        tablesDone = 0;
    }

    synchronized void startPass(TableName table, long estimatedRows) {
        active.put(table, new Progress.Active(table, 0, estimatedRows, false));
    }

    synchronized void add(TableName table, long rows) {
        rowsRead += rows;
        active.computeIfPresent(
                table, (name, pass) -> new Progress.Active(name, pass.rows() + rows, pass.estimatedRows(), false));
    }

    synchronized void finish(TableName table) {
        active.remove(table);
        tablesDone++;
    }

    synchronized Progress progress() {
        return new Progress(tablesDone, tables, rowsRead, List.copyOf(active.values()));
    }
}
