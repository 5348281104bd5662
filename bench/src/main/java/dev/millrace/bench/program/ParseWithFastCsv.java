package dev.millrace.bench.program;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.millrace.bench.data.Type;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.UUID;
import java.util.stream.Stream;

/** Parses a CSV file into Java's own types. Arguments: the file, its types, and a file for the answer. */
public final class ParseWithFastCsv {
    private ParseWithFastCsv() {}

    public static void main(String[] arguments) throws IOException {
        Stopwatch watch = new Stopwatch();
        Type[] types = Stream.of(arguments[1].split(",")).map(Type::valueOf).toArray(Type[]::new);
        long[] counts = new long[types.length];
        Object[] row = new Object[types.length];
        try (CsvReader<CsvRecord> reader = CsvReader.builder().ofCsvRecord(Path.of(arguments[0]))) {
            reader.skipLines(1);
            for (CsvRecord record : reader) {
                for (int column = 0; column < types.length; column++) {
                    String text = record.getField(column);
                    if (!text.isEmpty()) {
                        row[column] = parse(types[column], text);
                        counts[column]++;
                    }
                }
            }
        }
        watch.finish(arguments[2], counts);
        System.out.println(Arrays.toString(row));
    }

    /** Dates are cut up by hand, which is several times faster than a formatter. */
    private static Object parse(Type type, String text) {
        return switch (type) {
            case INTEGER -> Long.parseLong(text);
            case MONEY, MEASUREMENT -> new BigDecimal(text);
            case BOOLEAN -> Boolean.parseBoolean(text);
            case DATE -> date(text);
            case TIMESTAMP -> date(text).atTime(number(text, 11, 13), number(text, 14, 16), number(text, 17, 19));
            case UUID -> UUID.fromString(text);
            case TEXT -> text;
        };
    }

    private static LocalDate date(String text) {
        return LocalDate.of(number(text, 0, 4), number(text, 5, 7), number(text, 8, 10));
    }

    private static int number(String text, int from, int to) {
        return Integer.parseInt(text, from, to, 10);
    }
}
