package dev.millrace.engine.cursor;

import dev.millrace.engine.plan.ColumnPlan;
import dev.millrace.engine.plan.TablePlan;
import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.Operation;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.source.CursorRange;
import dev.millrace.sdk.source.Emitter;
import dev.millrace.sdk.source.Scan;
import dev.millrace.sdk.source.ScanRequest;
import dev.millrace.sdk.source.Split;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads the keys and cursors of rows that have not changed, and asks the target to keep them. Threads may share it. */
final class KeptKeys {
    private static final long CHECKED = -2;
    private static final long REJECTED = -1;
    private static final int CELLS_PER_BATCH = 128 << 10;

    private final TablePlan plan;
    private final KnownRejects rejects;
    private final String witness;
    private final List<String> names;
    private final Projection projection;
    private final Scan scan;
    private volatile boolean unreadable;

    /** If the cursor is not copied, a key can still show that a row is missing. */
    KeptKeys(Tracking table, TablePlan plan, CursorRange range, KnownRejects rejects) {
        this.plan = plan;
        this.rejects = rejects;
        witness = plan.columns().stream()
                .filter(column -> column.read().name().equals(table.field().name()))
                .map(column -> column.written().name())
                .findFirst()
                .orElse(plan.key().get(0));
        names = Stream.concat(plan.key().stream(), Stream.of(witness))
                .distinct()
                .toList();
        List<ColumnPlan> read = plan.columns().stream()
                .filter(column -> names.contains(column.written().name()))
                .toList();
        projection = new Projection(read, names);
        scan = table.column()
                .scan(
                        new ScanRequest(
                                plan.selection(),
                                read.stream().map(ColumnPlan::read).toList()),
                        range);
    }

    String witness() {
        return witness;
    }

    boolean knowsEveryKey() {
        return !unreadable;
    }

    Stream<Split> splits() {
        return scan.splits();
    }

    void read(Split split, Emitter emitter) {
        int step = Math.max(16, CELLS_PER_BATCH / plan.columns().size());
        scan.read(split, rows -> {
            Batch batch = projection.of((Batch) rows);
            int[] readable = readable(batch);
            for (int from = 0; from < readable.length; from += step) {
                int[] part = Arrays.copyOfRange(readable, from, Math.min(readable.length, from + step));
                emitter.emit(toKeep(part.length == batch.size() ? batch : batch.select(part)));
            }
        });
    }

    private int[] readable(Batch batch) {
        IntStream rows = IntStream.range(0, batch.size());
        for (int part = 0; part < plan.key().size(); part++) {
            Vector values = batch.column(part);
            if (values.hasNulls()) {
                unreadable = true;
                rows = rows.filter(row -> !values.isNull(row));
            }
        }
        return rows.toArray();
    }

    /** The target is known to lack a reject, or to have it older. */
    private Batch toKeep(Batch batch) {
        Map<DataType, Vector> blanks = new HashMap<>();
        List<Vector> vectors = plan.columns().stream()
                .map(ColumnPlan::written)
                .map(column -> names.contains(column.name())
                        ? batch.column(names.indexOf(column.name()))
                        : blanks.computeIfAbsent(column.type(), type -> nulls(type, batch.size())))
                .toList();
        Batch keys = batch.withColumns(
                IntStream.range(0, plan.key().size()).mapToObj(batch::column).toList());
        Batch kept = new Batch(vectors, batch.size(), Operation.KEEP);
        for (int row = 0; row < batch.size(); row++) {
            kept.endRow(rejects.hasKeys() && rejects.seeKept(keys, row) ? REJECTED : CHECKED);
        }
        return kept;
    }

    private static Vector nulls(DataType type, int rows) {
        Vector vector = new Vector(type, rows, 0);
        for (int row = 0; row < rows; row++) {
            vector.addNull();
        }
        return vector;
    }
}
