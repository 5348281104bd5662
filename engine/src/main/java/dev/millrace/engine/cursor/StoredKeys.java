package dev.millrace.engine.cursor;

import dev.millrace.engine.plan.ColumnPlan;
import dev.millrace.engine.plan.TablePlan;
import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.schema.Typing;
import dev.millrace.sdk.source.Scan;
import dev.millrace.sdk.source.ScanRequest;
import dev.millrace.sdk.source.Selection;
import dev.millrace.sdk.source.Source;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Some columns of a target's live rows at one moment, in the types that a load would write. */
record StoredKeys(Scan scan, Projection projection) {
    /** Takes the target, opened as a source. */
    static StoredKeys of(Source target, TablePlan plan, List<String> names, String sourceSystem) {

        Selection selection = new Selection(
                plan.name(),
                null,
                plan.liveRows(target),
                target.traits().system().equals(sourceSystem) ? sourceSystem : "");
        target.expectReaders(1);
        Table stored = target.describe(selection);
        List<ColumnPlan> columns = new ArrayList<>();
        for (String name : names) {
            Column written = plan.table().column(name).orElseThrow();
            Column read = stored.column(name).orElseThrow();
            columns.add(new ColumnPlan(
                    read.typing() == Typing.DECLARED ? read : read.typed(written.type(), Typing.DECLARED),
                    written,
                    ColumnPlan.Change.NONE));
        }
        return new StoredKeys(
                target.scan(new ScanRequest(
                        selection, columns.stream().map(ColumnPlan::read).toList())),
                new Projection(columns, names));
    }

    void read(Consumer<Batch> consumer) {
        projection.readAll(scan, consumer);
    }

    /** The rows with these sorted hashes; empty unless there is one for each, with no NULL in it. */
    Optional<List<Batch>> find(long[] wanted) {
        List<Batch> found = new ArrayList<>();
        if (wanted.length > 0) {
            read(batch -> {
                long[] hashes = Sketch.hashes(batch, batch.width());
                int[] rows = IntStream.range(0, hashes.length)
                        .filter(row -> Arrays.binarySearch(wanted, hashes[row]) >= 0)
                        .toArray();
                if (rows.length > 0) {
                    found.add(batch.select(rows));
                }
            });
        }
        boolean complete = found.stream().mapToInt(Batch::size).sum() == wanted.length
                && found.stream()
                        .allMatch(batch -> IntStream.range(0, batch.width())
                                .noneMatch(column -> batch.column(column).hasNulls()));
        return complete ? Optional.of(found) : Optional.empty();
    }
}
