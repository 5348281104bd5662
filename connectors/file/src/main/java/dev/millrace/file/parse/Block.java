package dev.millrace.file.parse;

import static java.util.Objects.requireNonNull;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.parser.BadInputException;
import dev.millrace.sdk.parser.Form;
import dev.millrace.sdk.parser.Input;
import dev.millrace.sdk.parser.Output;
import dev.millrace.sdk.parser.RejectedRecord;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A few rows as ranges of text, few enough to stay in the processor's first cache while each column is converted in turn.
 * A value stays in the input's array if that is where the parser found it. For one thread.
 */
final class Block implements Collector {
    static final int MAX_COLUMNS = 16_384;

    private static final int CELLS = 2048;
    private static final int FULL_COPY_BYTES = 256 << 10;
    private static final long[] NO_CELLS = new long[256];
    private static final Form[] FORMS = Form.values();

    // A cell is 0 for NULL, or holds its start, its end, 1 + its form's ordinal, and a sign if it is in the copies.
    private static final int INDEX_BITS = 28;
    private static final int INDEX_MASK = (1 << INDEX_BITS) - 1;
    private static final int TAG_SHIFT = 2 * INDEX_BITS;
    private static final long COPIED = Long.MIN_VALUE;

    private final List<String> names;
    private final Map<String, Integer> indexes = new HashMap<>();
    private final Sink sink;
    private final Consumer<String> notices;
    private final int capacity;
    private final long[] starts;
    private final long[] ends;
    private final Map<Integer, Refusal> refusals = new TreeMap<>();
    private final ByteSink copies = new ByteSink(256);
    private long[] cells;
    private Supplier<byte[]> input = copies::array;
    private byte[] lent = {};
    private int size;
    private long flushed;
    private @Nullable RuntimeException failure;

    /** Takes a block's rows. */
    interface Sink {
        /** The block is valid only during the call. */
        void accept(Block block);

        /** Takes rows as {@link Output#add} describes them, or returns false to have them as text. */
        default boolean acceptWhole(Batch rows) {
            return false;
        }

        default boolean wants(int column) {
            return true;
        }

        /** How many columns it makes of a row. */
        default int width() {
            return 1;
        }
    }

    /**
     * Why a row is rejected.
     *
     * @param record null if the row has values, and perhaps bytes, of its own
     */
    record Refusal(String reason, @Nullable RejectedRecord record) {}

    Block(List<String> columns, Sink sink, Consumer<String> notices) {
        this.sink = sink;
        this.notices = notices;
        names = new ArrayList<>(columns);
        names.forEach(name -> indexes.put(name, indexes.size()));
        // Odd, so that a row's cells do not all compete for one set of the cache.
        capacity = Math.max(8, CELLS / Math.max(8, Math.max(names.size(), sink.width()))) | 1;
        cells = new long[capacity * names.size()];
        starts = new long[capacity];
        ends = new long[capacity];
    }

    @Override
    public void borrowFrom(Input window) {
        input = window::bytes;
    }

    @Override
    public int column(String name) {
        Integer known = indexes.get(name);
        if (known != null) {
            return known;
        }
        if (names.size() == MAX_COLUMNS) {
            throw tooManyColumns();
        }
        indexes.put(name, names.size());
        names.add(name);
        if (cells.length < capacity * names.size()) {
            cells = Arrays.copyOf(cells, 2 * capacity * names.size());
        }
        return names.size() - 1;
    }

    static BadInputException tooManyColumns() {
        return new BadInputException(
                "has more than " + MAX_COLUMNS + " columns. If its keys are data, make them values.");
    }

    @Override
    public boolean wants(int column) {
        return sink.wants(column);
    }

    @Override
    @SuppressWarnings("EnumOrdinal") // Packed for the life of a block only.
    public void put(int column, Form form, byte[] text, int from, int to) {
        long place = text == lent ? from | (long) to << INDEX_BITS : keep(text, from, to);
        cells[column * capacity + size] = place | (form.ordinal() + 1L) << TAG_SHIFT;
    }

    private long keep(byte[] text, int from, int to) {
        Objects.checkFromToIndex(from, to, text.length);
        if (text == input.get()) {
            lent = text;
            return from | (long) to << INDEX_BITS;
        }
        int start = copies.size();
        if (start + to - from > 4 * Batch.MAX_RECORD_BYTES) {
            throw new BadInputException(
                    "has a row that is larger than the limit of " + (Batch.MAX_RECORD_BYTES >> 20) + " MB.");
        }
        copies.put(text, from, to);
        return start | (long) copies.size() << INDEX_BITS | COPIED;
    }

    @Override
    public void refuseRow(String reason) {
        refusals.putIfAbsent(size, new Refusal(reason, null));
    }

    @Override
    public void dropRow() {
        refusals.remove(size);
        for (int column = 0; column < names.size(); column++) {
            cells[column * capacity + size] = 0;
        }
    }

    @Override
    public void endRow(long from, long to) {
        starts[size] = from;
        ends[size] = to;
        if (++size == capacity || copies.size() > FULL_COPY_BYTES) {
            flush();
        }
    }

    @Override
    public void endRow(long line) {
        endRow(-1, line);
    }

    /** No field of a malformed record is surely in its column, so none may pass for the row's key. */
    @Override
    public void reject(long offset, RejectedRecord record) {
        dropRow();
        refusals.put(
                size,
                new Refusal(
                        record.reason(),
                        RejectedRecord.of(record.data(), 0, record.size(), record.reason(), record.terminator())));
        endRow(offset, offset + record.extent());
        if (record.size() > FULL_COPY_BYTES / capacity) {
            flush();
        }
    }

    @Override
    public void add(Batch rows) {
        flush();
        boolean[] taken = {false};
        guard(() -> taken[0] = sink.acceptWhole(rows));
        if (taken[0]) {
            flushed += rows.size();
        } else {
            Collector.super.add(rows);
        }
    }

    @Override
    public void notice(String message) {
        notices.accept(message);
    }

    @Override
    public long rows() {
        return flushed + size;
    }

    @Override
    public void flush() {
        Refusal open = refusals.remove(size);
        guard(() -> {
            if (size > 0) {
                sink.accept(this);
            }
        });
        // A row that has not ended moves to the top, with copies of its values.
        List<Runnable> moves = new ArrayList<>(0);
        for (int column = 0; size < capacity && column < names.size(); column++) {
            long cell = cell(column, size);
            if (cell != 0) {
                int moved = column;
                byte[] value = Arrays.copyOfRange(text(cell), from(cell), to(cell));
                moves.add(() -> put(moved, form(cell), value, 0, value.length));
            }
        }
        clearCells();
        flushed += size;
        size = 0;
        refusals.clear();
        copies.resize(0);
        moves.forEach(Runnable::run);
        if (open != null) {
            refusals.put(0, open);
        }
    }

    // By copying, which is fast before the JIT has compiled a loop, and needs no loop to be compiled.
    private void clearCells() {
        for (int at = 0; at < cells.length; at += NO_CELLS.length) {
            System.arraycopy(NO_CELLS, 0, cells, at, Math.min(NO_CELLS.length, cells.length - at));
        }
    }

    /** A parser may catch what is thrown through it, and rows would then be missing. So a failure stays. */
    private void guard(Runnable handOver) {
        try {
            if (failure == null) {
                handOver.run();
                return;
            }
        } catch (RuntimeException thrown) {
            failure = thrown;
        }
        size = 0;
        throw requireNonNull(failure);
    }

    int size() {
        return size;
    }

    /** How many rows came before this block's first. */
    long firstRow() {
        return flushed;
    }

    List<String> names() {
        return names;
    }

    /** For a loop over a column, whose cells start at {@link #firstCell}. */
    long[] cells() {
        return cells;
    }

    int firstCell(int column) {
        return column * capacity;
    }

    long cell(int column, int row) {
        return cells[column * capacity + row];
    }

    byte[] text(long cell) {
        return cell < 0 ? copies.array() : lent;
    }

    static int from(long cell) {
        return (int) cell & INDEX_MASK;
    }

    static int to(long cell) {
        return (int) (cell >>> INDEX_BITS) & INDEX_MASK;
    }

    /** 0 for NULL, or else 1 + the ordinal of the cell's form. */
    static int tag(long cell) {
        return (int) (cell >>> TAG_SHIFT) & 7;
    }

    static Form form(long cell) {
        return FORMS[tag(cell) - 1];
    }

    /** The offset of a row's record, or -1 if it has none. */
    long start(int row) {
        return starts[row];
    }

    /** The offset after a row's record, or its line if it has none. */
    long end(int row) {
        return ends[row];
    }

    /** The rows that the parser rejected. */
    Map<Integer, Refusal> refusals() {
        return refusals;
    }
}
