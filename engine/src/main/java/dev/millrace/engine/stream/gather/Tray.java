package dev.millrace.engine.stream.gather;

import dev.millrace.engine.plan.TablePlan;
import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.Operation;
import dev.millrace.sdk.batch.RawRecord;
import dev.millrace.sdk.batch.Recipe;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.change.Change;
import dev.millrace.sdk.change.ChangeSink;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.schema.Typing;
import dev.millrace.sdk.state.Mode;
import dev.millrace.sdk.target.OutOfStepException;
import dev.millrace.sdk.text.TextCodec;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A feed's rows of one shape, as it gives them. They meet a plan only when they are to be committed. For one thread. */
public final class Tray implements ChangeSink.TableSink {
    private final Table shape;
    private final Buffer given;
    private long bytes;

    public Tray(Table shape) {
        this.shape = shape;
        given = new Buffer(shape.columns().stream().map(Tray::givenType).toList());
    }

    public Table shape() {
        return shape;
    }

    public long bytes() {
        return bytes;
    }

    public int rows() {
        return given.rows();
    }

    @Override
    public Batch batch() {
        return given.batch();
    }

    @Override
    public void unchanged(int column) {
        given.leaveUnchanged(column);
    }

    @Override
    public void end(Change change) {
        bytes += given.end(change);
    }

    /** What the rows ask of a planned table. An append takes them all, and any other mode the last for each key. */
    public Segment.Delta delta(TablePlan plan, Mode mode, LongSupplier locators) {
        boolean asGiven = plan.readColumns().equals(shape.columns())
                && shape.columns().stream().allMatch(column -> column.typing() == Typing.DECLARED);
        Buffer planned = asGiven ? given : convert(plan.readColumns());
        boolean appends = mode == Mode.APPEND || plan.key().isEmpty();
        if (mode == Mode.MIRROR
                && !appends
                && !shape.key().containsAll(plan.sourceKey())
                && IntStream.range(0, rows()).anyMatch(row -> given.change(row) == Change.DELETE)) {
            throw new OutOfStepException(plan.name(), "a delete lacks the columns that rows are matched by");
        }
        return new Segment.Delta(
                plan,
                appends ? inserts(plan, planned, locators) : new Compaction(plan, mode, planned).batches(locators),
                given.rows());
    }

    private static List<Batch> inserts(TablePlan plan, Buffer buffer, LongSupplier locators) {
        if (!buffer.unchanged().isEmpty()) {
            throw new OutOfStepException(plan.name(), "a change leaves out a large value, and so cannot be appended");
        }
        List<Batch> inserts = new ArrayList<>();
        int first = 0;
        for (Batch batch : buffer.batches()) {
            int offset = first;
            int[] kept = IntStream.range(0, batch.size())
                    .filter(row -> buffer.change(offset + row) != Change.DELETE)
                    .toArray();
            Batch values = kept.length == batch.size() ? batch : batch.select(kept);
            Batch insert = new Batch(
                    IntStream.range(0, values.width()).mapToObj(values::column).toList(),
                    kept.length,
                    Operation.INSERT);
            for (int row : kept) {
                Batch.Rejection why = batch.rejections().get(row);
                if (why != null) {
                    insert.reject(insert.size(), why.reason(), why.record());
                }
                insert.endRow(locators.getAsLong());
            }
            inserts.add(insert);
            first += batch.size();
        }
        return inserts;
    }

    private Buffer convert(List<Column> wanted) {
        Buffer planned = new Buffer(wanted.stream().map(Column::type).toList());
        int[] places = wanted.stream()
                .map(Column::name)
                .mapToInt(shape.columnNames()::indexOf)
                .toArray();
        List<TextCodec> codecs =
                wanted.stream().map(column -> TextCodec.of(column.type())).toList();
        for (Batch from : given.batches()) {
            for (int row = 0; row < from.size(); row++) {
                Batch to = planned.batch();
                Batch.Rejection why = from.rejections().get(row);
                String reason = why == null ? null : why.reason();
                BitSet unchanged = given.unchanged().get(planned.rows());
                for (int column = 0; column < places.length; column++) {
                    String problem = copy(
                            shape.columns().get(places[column]),
                            from.column(places[column]),
                            row,
                            codecs.get(column),
                            to.column(column));
                    reason = reason == null ? problem : reason;
                    if (unchanged != null && unchanged.get(places[column])) {
                        planned.leaveUnchanged(column);
                    }
                }
                if (reason != null) {
                    to.reject(to.size(), reason, record(from, row, why, wanted));
                }
                planned.end(given.change(planned.rows()));
            }
        }
        return planned;
    }

    /** The row as it was given, since some of its values have no converted form. */
    private RawRecord record(Batch from, int row, Batch.@Nullable Rejection why, List<Column> wanted) {
        RawRecord own = why == null ? null : why.record();
        if (own != null) {
            return new RawRecord(
                    own.origin(),
                    own.line(),
                    own.offset(),
                    own.bytes(),
                    own.terminator(),
                    Recipe.ofValues(shape.columnNames()));
        }
        List<@Nullable String> values = new ArrayList<>();
        wanted.forEach(column ->
                values.add(TextCodec.text(from.column(shape.columnNames().indexOf(column.name())), row)));
        return RawRecord.ofValues(shape.name().toString(), values);
    }

    private static @Nullable String copy(Column column, Vector from, int row, TextCodec codec, Vector to) {
        if (column.typing() == Typing.DECLARED || from.isNull(row)) {
            to.addFrom(from, row);
            return null;
        }
        String problem = codec.parse(from.bytes(), from.start(row), from.end(row), to);
        if (problem == null) {
            return null;
        }
        to.addNull();
        return TextCodec.reason(column.name(), from.bytes(), from.start(row), from.end(row), problem);
    }

    private static DataType givenType(Column column) {
        return column.typing() == Typing.DECLARED ? column.type() : DataType.TEXT;
    }
}
