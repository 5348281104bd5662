package dev.millrace.bench.data;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the same rows every time. */
record Generator(List<Field> fields, long rowCount) {
    private static final long SEED = 20_240_229;

    List<Column> columns() {
        List<Column> columns = new ArrayList<>();
        for (Field field : fields) {
            int earlier = Collections.frequency(fields.subList(0, columns.size()), field);
            String name = field.name().toLowerCase(Locale.ROOT);
            columns.add(new Column(earlier == 0 ? name : name + "_" + (earlier + 1), field.type()));
        }
        return columns;
    }

    Stream<@Nullable String[]> rows() {
        return LongStream.rangeClosed(1, rowCount).mapToObj(this::row);
    }

    Checksum checksum() {
        return rows().parallel().reduce(Checksum.EMPTY, Checksum::plus, Checksum::merge);
    }

    private @Nullable String[] row(long number) {
        SplittableRandom random = new SplittableRandom(SEED + number);
        @Nullable String[] row = new String[fields.size()];
        for (int index = 0; index < row.length; index++) {
            row[index] = fields.get(index).draw(number, random);
        }
        return row;
    }
}
