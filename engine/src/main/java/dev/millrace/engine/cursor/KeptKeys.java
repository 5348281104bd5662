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
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads the keys and cursors of rows that have not changed, and asks the target to keep them. Threads may share it. */
final class KeptKeys implements OtherKeys {
    private static final long CHECKED = -2;
    private static final long REJECTED = -1;
    private static final int CELLS_PER_BATCH = 128 << 10;

    private final TablePlan plan;
    private final KnownRejects rejects;
    private final String witness;
    private final List<String> names;
    private final Projection projection;
    private final Function<CursorRange, Scan> scanning;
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
        ScanRequest request = new ScanRequest(
                plan.selection(), read.stream().map(ColumnPlan::read).toList());
        scanning = part -> table.column().scan(request, part);
        scan = scanning.apply(range);
    }

    String witness() {
        return witness;
    }

    /** The target's names for the key's columns and then the witness. */
    List<String> names() {
        return names;
    }

    long estimatedRows() {
        return scan.estimatedRows();
    }

    /** Gives those columns of every row to keep. */
    void readAll(Consumer<Batch> consumer) {
        projection.readAll(scan, consumer);
    }

    /** The same for the rows in another range. */
    void readOthers(CursorRange range, Consumer<Batch> consumer) {
        projection.readAll(scanning.apply(range), consumer);
    }

    boolean knowsEveryKey() {
        return !unreadable;
    }

    @Override
    public Stream<Split> splits() {
        return scan.splits();
    }

    @Override
    public void read(Split split, Emitter emitter) {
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

    /** A batch with all of the table's columns, whose rows are yet to be ended. */
    Batch widen(Batch batch, Operation operation) {
        Map<DataType, Vector> blanks = new HashMap<>();
        List<Vector> vectors = plan.columns().stream()
                .map(ColumnPlan::written)
                .map(column -> names.contains(column.name())
                        ? batch.column(names.indexOf(column.name()))
                        : blanks.computeIfAbsent(column.type(), type -> nulls(type, batch.size())))
                .toList();
        return new Batch(vectors, batch.size(), operation);
    }

    /** The target is known to lack a reject, or to have it older. */
    private Batch toKeep(Batch batch) {
        Batch keys = batch.withColumns(
                IntStream.range(0, plan.key().size()).mapToObj(batch::column).toList());
        Batch kept = widen(batch, Operation.KEEP);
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
