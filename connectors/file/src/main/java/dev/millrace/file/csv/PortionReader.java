package dev.millrace.file.csv;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.source.Emitter;
import dev.millrace.sdk.source.SchemaChangedException;
import java.util.List;

/** Turns one portion into batches. For one thread. */
final class PortionReader implements ColumnReader.Refusals {
    // Rejected records take memory that a batch does not count.
    private static final int MAX_BATCH_SPAN = 1 << 20;

    private final CsvTable table;
    private final List<ColumnReader> columns;
    private final Tokenizer tokenizer;
    private final Block block;
    private Batch batch;

    PortionReader(CsvTable table, List<ColumnReader> columns, Tokenizer tokenizer, Batch first) {
        this.table = table;
        this.columns = columns;
        this.tokenizer = tokenizer;
        block = tokenizer.block();
        batch = first;
    }

    // The inner loops have their own methods, or the JIT would spend longer compiling this one than running it.
    void read(Emitter emitter) {
        while (tokenizer.next(batch.capacity() - batch.size())) {
            rejectMalformed();
            readColumns();
            endRows();
            if (batch.isFull() || tokenizer.rest().from() - batch.locator(0) > MAX_BATCH_SPAN) {
                Batch full = batch;
                batch = full.next();
                emitter.emit(full);
            }
        }
        if (batch.size() > 0) {
            emitter.emit(batch);
        }
    }

    /** No field of a malformed record is surely in its column, so none may pass for the row's key. */
    private void rejectMalformed() {
        for (int row = 0; row < block.size; row++) {
            if (!block.isWellFormed(row)) {
                reject(row, "the record " + block.problem(row));
                block.clear(row);
            }
        }
    }

    private void readColumns() {
        for (int index = 0; index < columns.size(); index++) {
            columns.get(index).read(block, batch.column(index), this);
        }
    }

    private void endRows() {
        for (int row = 0; row < block.size; row++) {
            batch.endRow(block.offsets[row]);
        }
    }

    @Override
    public void reject(int row, String reason) {
        if (!batch.rejections().containsKey(batch.size() + row)) {
            batch.reject(batch.size() + row, reason, table.raw(block, row));
        }
    }

    @Override
    public void misguessed(int row, String reason) {
        table.distrustSample();
        throw new SchemaChangedException(
                "Line " + block.lines[row] + " of " + table.file().name() + ", " + reason + ".");
    }
}
