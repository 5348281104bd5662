package dev.millrace.file.parse;

import static java.util.Objects.requireNonNull;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.Operation;
import dev.millrace.sdk.batch.RawRecord;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.source.Emitter;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns the rows of one piece into batches of the columns that were asked for. For one thread. */
final class Converter implements Block.Sink, ColumnReader.Refusals {
    // Rejected records take memory that a batch does not count.
    private static final int MAX_REJECTED_BYTES = 1 << 20;

    private final Projection projection;
    private final Records records;
    private final Emitter emitter;
    private final @Nullable ColumnReader[] readers;
    private final long firstLocator;
    private @Nullable Batch batch;
    private @Nullable Block block;
    private long rows;
    private long rejectedBytes;
    private long old;

    Converter(Projection projection, Records records, long firstLocator, Emitter emitter) {
        this.projection = projection;
        this.records = records;
        this.firstLocator = firstLocator;
        this.emitter = emitter;
        readers = projection.readers();
    }

    @Override
    public boolean wants(int column) {
        return projection.wants(column);
    }

    @Override
    public int width() {
        return readers.length;
    }

    @Override
    public void accept(Block full) {
        block = full;
        if (full.names().size() > projection.names().size()) {
            throw projection.misguessed(records.name() + " has a column that its first records lack: "
                    + full.names().get(projection.names().size()) + ".");
        }
        Batch out = roomFor(full.size());
        full.refusals().forEach((row, refusal) -> reject(row, refusal.reason()));
        for (int index = 0; index < readers.length; index++) {
            ColumnReader reader = readers[index];
            if (reader != null) {
                reader.read(full, out.column(index), this);
            } else {
                projection.fill(index, full.size(), out.column(index));
            }
        }
        endRows(out, full.size());
        dropOldRows(full, out);
        if (out.isFull() || rejectedBytes > MAX_REJECTED_BYTES) {
            emit();
        }
    }

    private void endRows(Batch out, int count) {
        for (int row = 0; row < count; row++) {
            out.endRow(firstLocator + rows++);
        }
    }

    /** Rows that an earlier run loaded come first, so the batch holds nothing else before them. */
    private void dropOldRows(Block full, Batch out) {
        int count = 0;
        while (count < full.size() && records.wasLoaded(full, count, projection.floor())) {
            count++;
        }
        if (count > 0) {
            int dropped = count;
            Batch rest = out.select(IntStream.range(dropped, out.size()).toArray());
            out.rejections().forEach((row, rejection) -> {
                if (row >= dropped) {
                    rest.reject(row - dropped, rejection.reason(), rejection.record());
                }
            });
            old += count;
            batch = rest;
            emit();
            batch = Batch.of(projection.types());
        }
    }

    private Batch roomFor(int count) {
        if (batch != null && batch.capacity() - batch.size() < count) {
            emit();
        }
        batch = batch == null ? Batch.of(projection.types()) : batch;
        return batch;
    }

    @Override
    public boolean acceptWhole(Batch whole) {
        // Rows that were loaded before, and rejects, are found one by one.
        List<Vector> vectors =
                projection.floor() > 0 || !whole.rejections().isEmpty() ? null : projection.arrange(whole);
        if (vectors == null) {
            return false;
        }
        emit();
        Batch arranged = new Batch(vectors, whole.size(), Operation.WRITE);
        endRows(arranged, whole.size());
        emitter.emit(arranged);
        return true;
    }

    private void emit() {
        Batch full = batch;
        if (full != null && full.size() > 0) {
            batch = full.next();
            rejectedBytes = 0;
            emitter.emit(full);
        }
    }

    /** Hands on the last rows, and returns how many there were in all. */
    long finish() {
        if (batch != null && batch.size() > 0) {
            emitter.emit(batch);
        }
        return rows - old;
    }

    @Override
    public void reject(int row, String reason) {
        Batch out = requireNonNull(batch);
        if (!out.rejections().containsKey(out.size() + row)) {
            RawRecord record = records.of(requireNonNull(block), row, projection);
            rejectedBytes += record.bytes().length;
            out.reject(out.size() + row, reason, record);
        }
    }

    @Override
    public void misguessed(int row, String reason) {
        // A row that is rejected anyway says nothing about types.
        if (!requireNonNull(block).refusals().containsKey(row)) {
            throw projection.misguessed("In " + records.place(block, row) + ", " + reason + ".");
        }
    }

    @Override
    public String notText() {
        return records.notText();
    }
}
