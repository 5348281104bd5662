package dev.millrace.file.format.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.parser.BadInputException;
import dev.millrace.sdk.parser.ContinuousParser;
import dev.millrace.sdk.parser.Form;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.text.TextCodec;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the wanted columns of one row group into batches. */
final class GroupParser extends ContinuousParser {
    private static final int MOST_ROWS_AT_ONCE = 256;
    private static final int MOST_BYTES_AT_ONCE = 256 << 10;

    private final Footer footer;
    private final Footer.Group group;
    private final List<Integer> wanted = new ArrayList<>();
    private final List<Field> fields = new ArrayList<>();
    private final List<Leaf> leaves = new ArrayList<>();
    // The text of the values that do not fit their types, by row and column.
    private final Map<List<Integer>, byte[]> unfit = new HashMap<>();

    private interface Field {
        byte @Nullable [] take(Vector out) throws IOException;
    }

    GroupParser(Footer footer, int section) {
        this.footer = footer;
        group = footer.groups().get(section);
    }

    @Override
    protected void run() {
        if (group.rows() == 0) {
            return;
        }
        ParquetFactory.guard(this::open);
        Batch batch = Batch.of(
                wanted.stream().map(column -> columns().get(column).type()).toList());
        long step = 1;
        for (long left = group.rows(); left > 0 && !isCancelled(); ) {
            Batch filling = batch;
            long bytes = batch.dataBytes();
            int rows = (int) Math.min(Math.min(left, step), batch.capacity() - batch.size());
            ParquetFactory.guard(() -> read(filling, rows));
            left -= rows;
            // Few rows at first, in case they are large.
            step = Math.min(
                    Math.min(2 * step, MOST_ROWS_AT_ONCE),
                    1 + (long) MOST_BYTES_AT_ONCE * rows / (1 + batch.dataBytes() - bytes));
            if (left == 0 && !leaves.stream().allMatch(Leaf::isAtEnd)) {
                throw new BadInputException("is damaged: a column has more values than its row group has rows.");
            }
            if (batch.isFull() || left == 0) {
                batch = filling.next();
                emit(filling);
            }
        }
    }

    private Object open() throws IOException {
        ByteSink packed = new ByteSink(0);
        for (int column = 0; column < footer.fields().size(); column++) {
            Node field = footer.fields().get(column);
            if (output().wants(column)) {
                List<Leaf> own = new ArrayList<>();
                for (Node leaf : field.leaves().toList()) {
                    own.add(new Leaf(
                            input().content(), leaf, group.chunks().get(leaf.firstLeaf()), footer.expansion(), packed));
                }
                wanted.add(column);
                leaves.addAll(own);
                fields.add(field.isFlat() ? own.get(0)::take : new Nesting(field, own)::take);
            }
        }
        return this;
    }

    private Batch read(Batch batch, int rows) throws IOException {
        for (int index = 0; index < fields.size(); index++) {
            read(fields.get(index), batch.column(index), index, rows);
        }
        for (int row = 0; row < rows; row++) {
            batch.endRow(0);
        }
        return batch;
    }

    private void read(Field field, Vector values, int index, int rows) throws IOException {
        for (int row = 0; row < rows; row++) {
            byte[] text = field.take(values);
            if (text != null) {
                unfit.put(List.of(values.size() - 1, index), text);
            }
        }
    }

    /** Values that do not fit go as text, for the engine to reject their rows with nothing lost. */
    private void emit(Batch batch) {
        if (unfit.isEmpty()) {
            output().add(batch);
            return;
        }
        for (int row = 0; row < batch.size(); row++) {
            for (int index = 0; index < wanted.size(); index++) {
                Kind kind = batch.column(index).type().kind();
                String value = TextCodec.text(batch.column(index), row);
                byte[] text = value == null ? unfit.get(List.of(row, index)) : value.getBytes(UTF_8);
                if (text != null) {
                    output().put(wanted.get(index), Form.of(kind), text, 0, text.length);
                }
                if (text != null && value == null && kind.hasClock()) {
                    output().notice(
                                    "has times that are finer than a microsecond or out of range. To keep nanoseconds, read them as text with --from as-text=true.");
                }
            }
            output().endRow(0);
        }
        unfit.clear();
    }
}
