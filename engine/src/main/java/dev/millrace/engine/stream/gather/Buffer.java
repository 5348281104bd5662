package dev.millrace.engine.stream.gather;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.Operation;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.change.Change;
import dev.millrace.sdk.schema.DataType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One table's changes in the order in which they came.  For one thread at a time. */
final class Buffer {
    // A segment may have a few rows of a thousand tables, so batches start small.
    private static final int FIRST_CAPACITY = 16;
    private static final int MAX_CELLS = 32 << 10;
    private static final int PATCH_BYTES = 256;

    private final List<DataType> types;
    private final List<Batch> batches = new ArrayList<>();
    private final Map<Integer, BitSet> unchanged = new HashMap<>();
    private final List<Change> changes = new ArrayList<>();
    private Batch last;

    private long counted;

    Buffer(List<DataType> types) {
        this.types = types;
        last = newBatch(types, FIRST_CAPACITY, Operation.WRITE);
        batches.add(last);
    }

    static Batch newBatch(List<DataType> types, int capacity, Operation operation) {
        return new Batch(
                types.stream()
                        .map(type -> new Vector(type, capacity, 8 * capacity))
                        .toList(),
                capacity,
                operation);
    }

    Batch batch() {
        return last;
    }

    void leaveUnchanged(int column) {
        unchanged.computeIfAbsent(rows(), row -> new BitSet()).set(column);
    }

    /** Counts the row, and returns by how many bytes the buffer is known to have grown. */
    long end(Change change) {
        long growth = !unchanged.isEmpty() && unchanged.containsKey(rows()) ? PATCH_BYTES : 0;
        last.endRow(rows());
        changes.add(change);
        long memory = last.memory();
        growth += memory - counted;
        counted = memory;
        if (last.isFull()) {
            last = newBatch(
                    types,
                    Math.max(FIRST_CAPACITY, Math.min(4 * last.size(), MAX_CELLS / types.size())),
                    Operation.WRITE);
            batches.add(last);
            counted = 0;
        }
        return growth;
    }

    int rows() {
        return changes.size();
    }

    Change change(int row) {
        return changes.get(row);
    }

    List<Batch> batches() {
        return batches;
    }

    /** The columns that a row, counted across all batches, has no value for. */
    Map<Integer, BitSet> unchanged() {
        return unchanged;
    }
}
