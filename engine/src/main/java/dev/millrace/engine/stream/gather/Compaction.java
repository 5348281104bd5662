package dev.millrace.engine.stream.gather;

import dev.millrace.engine.plan.TablePlan;
import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.Operation;
import dev.millrace.sdk.change.Change;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.state.Deletes;
import dev.millrace.sdk.state.Mode;
import dev.millrace.sdk.target.OutOfStepException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Leaves of one table's changes the last for each key, and before a soft delete also the row's last version. */
final class Compaction {
    private static final int NONE = RowIndex.NONE;
    private static final int BATCH_CELLS = 32 << 10;

    private final TablePlan plan;
    private final Mode mode;
    private final int[] key;
    private final int width;
    private final RowIndex rows;
    // What each row asks of the target; null once another has taken its place.
    private final @Nullable Operation[] fates;
    private final int[] lastVersions;
    private final Map<Integer, Patch> patches = new HashMap<>();

    /**
     * Where the values of a row are that came without some.
     *
     * @param holders for each column, the row with its value, or {@link #NONE} if only the target has it
     * @param origin a row with the key that the target has it under
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Patch(int[] holders, int origin) {}

    /** What the rows of one batch have in common. */
    private record Form(Operation operation, Set<Integer> unchanged, boolean moved) {}

    Compaction(TablePlan plan, Mode mode, Buffer buffer) {
        this.plan = plan;
        this.mode = mode;
        key = plan.key().stream().mapToInt(plan.table().columnNames()::indexOf).toArray();
        width = plan.columns().size();
        rows = new RowIndex(buffer, key, false);
        fates = new Operation[buffer.rows()];
        lastVersions = new int[buffer.rows()];
        if (plan.deletes() == Deletes.SOFT
                && IntStream.of(key)
                        .anyMatch(column -> buffer.batch().column(column).type().kind() == Kind.DECIMAL)) {
            requireOneSpelling(new RowIndex(buffer, key, true));
        }
        int beforeDelete = NONE;
        for (int row = 0; row < fates.length; row++) {
            int slot = rows.slot(row);
            int previous = rows.latest(slot);
            int version = previous == NONE || fates[previous] == Operation.DELETE ? NONE : previous;
            Change change = buffer.change(row);
            if (change == Change.DELETE) {
                beforeDelete = version;
                delete(row, slot, previous, version);
                continue;
            }
            write(row, slot, previous, change);
            BitSet unchanged =
                    buffer.unchanged().isEmpty() ? null : buffer.unchanged().get(row);
            if (unchanged != null) {
                patch(
                        row,
                        unchanged,
                        change == Change.MOVE ? beforeDelete : version,
                        change == Change.MOVE ? row - 1 : row);
            }
        }
    }

    /**
     * The rows that are left, with locators from a counter. They rise in the order in which the target is to take them:
     * hard deletes, rows, and soft deletes.
     */
    List<Batch> batches(LongSupplier locators) {
        List<Batch> batches = new ArrayList<>();
        if (plan.deletes() == Deletes.HARD) {
            emit(Operation.DELETE, locators, batches);
        }
        Map<Form, IntStream.Builder> incomplete = new LinkedHashMap<>();
        new TreeMap<>(patches).forEach((row, patch) -> {
            if (fates[row] == Operation.PATCH) {
                Set<Integer> unchanged = IntStream.range(0, width)
                        .filter(column -> patch.holders()[column] == NONE)
                        .boxed()
                        .collect(Collectors.toSet());
                incomplete
                        .computeIfAbsent(
                                new Form(Operation.PATCH, unchanged, !rows.haveOneKey(row, patch.origin())),
                                form -> IntStream.builder())
                        .add(row);
            }
        });
        incomplete.forEach((form, members) -> emit(form, members.build().toArray(), locators, batches));
        emit(Operation.INSERT, locators, batches);
        emit(Operation.WRITE, locators, batches);
        if (plan.deletes() == Deletes.SOFT) {
            emit(Operation.DELETE, locators, batches);
        }
        return batches;
    }

    private void delete(int row, int slot, int previous, int version) {
        if (mode != Mode.MIRROR || slot == NONE) {
            return;
        }
        boolean soft = plan.deletes() == Deletes.SOFT;
        lastVersions[row] = !soft || previous == NONE ? NONE : version == NONE ? lastVersions[previous] : version;
        if (previous != NONE && previous != lastVersions[row]) {
            fates[previous] = null;
        }
        fates[row] = Operation.DELETE;
        rows.note(slot, row);
    }

    private void write(int row, int slot, int previous, Change change) {
        boolean isNew = previous == NONE ? change != Change.UPDATE : fates[previous] == Operation.INSERT;
        if (previous != NONE) {
            if (fates[previous] == Operation.DELETE && lastVersions[previous] != NONE) {
                fates[lastVersions[previous]] = null;
            }
            fates[previous] = null;
        }
        fates[row] = isNew ? Operation.INSERT : Operation.WRITE;
        rows.note(slot, row);
    }

    /** Soft deletes go last, so that of 1.5 would hit the 1.50 that followed it in a target that takes them for one. */
    private void requireOneSpelling(RowIndex byValue) {
        for (int row = 0; row < fates.length; row++) {
            int slot = byValue.slot(row);
            if (byValue.latest(slot) != NONE && !rows.haveOneKey(byValue.latest(slot), row)) {
                throw new OutOfStepException(plan.name(), "a key has come back with other decimals");
            }
            byValue.note(slot, row);
        }
    }

    /** Takes what a row lacks from its version before, if that is here. Otherwise the target has it under a row's key. */
    private void patch(int row, BitSet unchanged, int before, int origin) {
        if (origin == NONE || (before != NONE && rows.rejection(before) != null)) {
            throw new OutOfStepException(plan.name(), "a change leaves out a large value that is not known");
        }
        Patch earlier = patches.get(before);
        int[] holders = IntStream.range(0, width)
                .map(column -> !unchanged.get(column) ? row : earlier == null ? before : earlier.holders()[column])
                .toArray();
        patches.put(row, new Patch(holders, earlier == null ? origin : earlier.origin()));
        if (IntStream.of(holders).anyMatch(holder -> holder == NONE)) {
            fates[row] = Operation.PATCH;
        }
    }

    private void emit(Operation operation, LongSupplier locators, List<Batch> batches) {
        emit(
                new Form(operation, Set.of(), false),
                IntStream.range(0, fates.length)
                        .filter(row -> fates[row] == operation)
                        .toArray(),
                locators,
                batches);
    }

    private void emit(Form form, int[] members, LongSupplier locators, List<Batch> batches) {
        int[] columns = form.operation() == Operation.DELETE
                ? key
                : IntStream.concat(IntStream.range(0, width), form.moved() ? IntStream.of(key) : IntStream.empty())
                        .toArray();
        List<DataType> types = IntStream.of(columns)
                .mapToObj(column -> plan.columns().get(column).read().type())
                .toList();
        Batch batch = null;
        for (int member = 0; member < members.length; member++) {
            if (batch == null || batch.isFull()) {
                batch = Buffer.newBatch(
                        types,
                        Math.min(members.length - member, Math.max(1, BATCH_CELLS / columns.length)),
                        form.operation());
                batch.leaveUnchanged(form.unchanged());
                batches.add(batch);
            }
            add(members[member], columns, batch);
            batch.endRow(locators.getAsLong());
        }
    }

    private void add(int row, int[] columns, Batch batch) {
        Patch patch = patches.isEmpty() ? null : patches.get(row);
        for (int index = 0; index < columns.length; index++) {
            int holder = patch == null ? row : index < width ? patch.holders()[index] : patch.origin();
            rows.copy(holder == NONE ? row : holder, columns[index], batch.column(index));
        }
        Batch.Rejection rejection = rows.rejection(row);
        if (rejection != null && batch.operation() != Operation.DELETE) {
            batch.reject(batch.size(), rejection.reason(), rejection.record());
        }
    }
}
