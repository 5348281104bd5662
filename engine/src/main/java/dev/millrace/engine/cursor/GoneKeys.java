package dev.millrace.engine.cursor;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.Operation;
import dev.millrace.sdk.source.Emitter;
import dev.millrace.sdk.source.Split;
import java.util.List;
import java.util.stream.Stream;

/** Asks the target to delete rows, given as batches of the columns that {@code kept} reads. */
record GoneKeys(KeptKeys kept, List<Batch> batches) implements OtherKeys {
    // Apart from the locators of the rows that are written.
    private static final long FIRST_LOCATOR = Long.MAX_VALUE / 2;

    @Override
    public Stream<Split> splits() {
        return Stream.of(new Split("1;gone"));
    }

    @Override
    public void read(Split split, Emitter emitter) {
        long locator = FIRST_LOCATOR;
        for (Batch batch : batches) {
            Batch deletes = kept.widen(batch, Operation.DELETE);
            for (int row = 0; row < batch.size(); row++) {
                deletes.endRow(locator++);
            }
            emitter.emit(deletes);
        }
    }
}
