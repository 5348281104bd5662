package dev.millrace.bench.data;

import java.util.List;
import java.util.stream.IntStream;

/** The columns of a generated table. The first is always the key. */
public enum Shape {
    MIXED,
    NARROW,
    WIDE;

    /** The number of rows that hold as many cells as {@code mixedRows} rows of the mixed shape. */
    public long rows(long mixedRows) {
        return Math.max(1, mixedRows * MIXED.fields().size() / fields().size());
    }

    List<Field> fields() {
        List<Field> all = List.of(Field.values());
        return switch (this) {
            case MIXED -> all;
            case NARROW -> List.of(Field.ID, Field.PRICE, Field.CITY);
            case WIDE ->
                IntStream.range(0, 120)
                        .mapToObj(index -> index == 0 ? Field.ID : all.get(1 + (index - 1) % (all.size() - 1)))
                        .toList();
        };
    }
}
