package dev.millrace.engine.cursor;

import dev.millrace.engine.move.Conversion;
import dev.millrace.engine.plan.ColumnPlan;
import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.source.Scan;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Takes some columns of a source's batches, in the target's types and with NULL for what those cannot hold. */
final class Projection {
    private final int[] places;
    private final Conversion conversion;

    /** Takes the columns that the batches have, and the target's names for those that are wanted. */
    Projection(List<ColumnPlan> all, List<String> wanted) {
        List<String> names = all.stream().map(column -> column.written().name()).toList();
        places = wanted.stream().mapToInt(names::indexOf).toArray();
        conversion = new Conversion(IntStream.of(places).mapToObj(all::get).toList(), List.of());
    }

    Batch of(Batch batch) {
        return conversion.convert(
                batch.withColumns(IntStream.of(places).mapToObj(batch::column).toList()));
    }

    void readAll(Scan scan, Consumer<Batch> consumer) {
        scan.splits().forEachOrdered(split -> scan.read(split, rows -> consumer.accept(of((Batch) rows))));
    }
}
