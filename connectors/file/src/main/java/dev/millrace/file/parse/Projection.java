package dev.millrace.file.parse;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.file.typing.Conventions;
import dev.millrace.file.typing.Notation;
import dev.millrace.file.typing.NullWords;
import dev.millrace.file.typing.Reading;
import dev.millrace.file.typing.ValueReader;
import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.RawRecord;
import dev.millrace.sdk.batch.Recipe;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.parser.Form;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.source.SchemaChangedException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How one file's fields become the columns that were asked for. Threads may share it. */
public final class Projection {
    private static final int ABSENT = -1;

    private final List<String> names;
    private final List<Field> fields;
    private final int[] indexes;
    private final BitSet wanted = new BitSet();
    private final long floor;
    private final Supplier<Recipe> recipes;
    private final Runnable distrust;
    private @Nullable Recipe recipe;

    /**
     * Where a column's values come from.
     *
     * @param name that of the file's field; null if it has none, and every row has {@code constant}
     */
    public record Field(
            Column column,
            @Nullable String name,
            Reading reading,
            Conventions conventions,
            boolean sampled,
            @Nullable String constant) {
        public ValueReader values() {
            return new ValueReader(column, reading, conventions);
        }
    }

    /**
     * A projection.
     *
     * @param names all of the file's fields
     * @param floor the offset before which records were loaded by an earlier run
     * @param distrust runs if the fields or their types turn out to be wrong
     */
    public Projection(List<String> names, List<Field> fields, long floor, Supplier<Recipe> recipe, Runnable distrust) {
        this.names = names;
        this.fields = fields;
        this.floor = floor;
        recipes = recipe;
        this.distrust = distrust;
        Map<String, Integer> places = new HashMap<>();
        names.forEach(name -> places.put(name, places.size()));
        indexes = fields.stream()
                .mapToInt(field -> places.getOrDefault(field.name(), ABSENT))
                .toArray();
        IntStream.of(indexes).filter(index -> index != ABSENT).forEach(wanted::set);
    }

    List<String> names() {
        return names;
    }

    List<DataType> types() {
        return fields.stream().map(field -> field.column().type()).toList();
    }

    long floor() {
        return floor;
    }

    synchronized Recipe recipe() {
        recipe = recipe == null ? recipes.get() : recipe;
        return recipe;
    }

    boolean wants(int field) {
        return wanted.get(field) || field >= names.size();
    }

    /** A reader for each column, or null for one that the file lacks. */
    @Nullable
    ColumnReader[] readers() {
        @Nullable ColumnReader[] readers = new ColumnReader[indexes.length];
        for (int index = 0; index < indexes.length; index++) {
            Field field = fields.get(index);
            if (indexes[index] != ABSENT) {
                readers[index] = new ColumnReader(
                        field.column(), indexes[index], field.reading(), field.conventions(), field.sampled());
            }
        }
        return readers;
    }

    /** Adds rows to a column that the file lacks. */
    void fill(int index, int rows, Vector out) {
        String constant = fields.get(index).constant();
        byte[] text = constant == null ? null : constant.getBytes(UTF_8);
        for (int row = 0; row < rows; row++) {
            if (text == null) {
                out.addNull();
            } else {
                out.addBytes(text, 0, text.length);
            }
        }
    }

    /** The vectors of a parser's own batch in the order asked for, or null if any has another type. */
    @Nullable
    List<Vector> arrange(Batch rows) {
        List<Vector> vectors = new ArrayList<>();
        for (int index = 0; index < indexes.length; index++) {
            DataType type = fields.get(index).column().type();
            Vector vector;
            if (indexes[index] == ABSENT) {
                vector = new Vector(type, rows.size(), 0);
                fill(index, rows.size(), vector);
            } else {
                vector = rows.column(wanted.get(0, indexes[index]).cardinality());
            }
            if (!vector.type().equals(type)
                    || !fields.get(index).conventions().nulls().isEmpty()) {
                return null;
            }
            vectors.add(vector);
        }
        return vectors;
    }

    /**
     * A row's values as one CSV line, in the standard notation where they can be read. If the parser refused the row, its
     * reason follows as one field too many, so that the line is not replayed until someone has seen to it.
     */
    byte[] values(Block block, int row) {
        List<@Nullable String> values = new ArrayList<>();
        for (int index = 0; index < indexes.length; index++) {
            long cell = indexes[index] == ABSENT ? 0 : block.cell(indexes[index], row);
            String constant = fields.get(index).constant();
            byte[] text = block.text(cell);
            if (constant != null) {
                values.add(new String(constant.getBytes(UTF_8), ISO_8859_1));
            } else if (cell == 0
                    || new NullWords(fields.get(index).conventions())
                            .isNull(Block.form(cell), text, Block.from(cell), Block.to(cell), true)) {
                values.add(null);
            } else {
                Notation notation = Block.form(cell) == Form.LITERAL
                        ? null
                        : fields.get(index).values().notation();
                ByteSink value = new ByteSink(0);
                if (notation == null || !notation.respell(text, Block.from(cell), Block.to(cell), value)) {
                    value.resize(0);
                    value.put(text, Block.from(cell), Block.to(cell));
                }
                values.add(new String(value.array(), 0, value.size(), ISO_8859_1));
            }
        }
        Block.Refusal refusal = block.refusals().get(row);
        if (refusal != null) {
            values.add(new String(refusal.reason().getBytes(UTF_8), ISO_8859_1));
        }
        return RawRecord.line(values).getBytes(ISO_8859_1);
    }

    SchemaChangedException misguessed(String message) {
        distrust.run();
        return new SchemaChangedException(message);
    }
}
