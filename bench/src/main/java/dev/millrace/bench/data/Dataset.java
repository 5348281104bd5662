package dev.millrace.bench.data;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** Generated rows in a CSV file with a header, and the checksum of the values that went into it. */
public record Dataset(Shape shape, List<Column> columns, Checksum checksum, Path csv) {
    /** The name of the table in every database. */
    public static final String TABLE = "orders";

    public long rows() {
        return checksum.rows();
    }

    public String key() {
        return columns.get(0).name();
    }

    public List<String> declarations(Function<Type, String> dialect) {
        return columns.stream()
                .map(column -> column.name() + " " + dialect.apply(column.type()))
                .toList();
    }

    public String createTable(Function<Type, String> dialect) {
        return "create table " + TABLE + " (" + String.join(", ", declarations(dialect)) + ")";
    }

    /** Where the same rows are kept in another format. */
    public Path as(String extension) {
        return csv.resolveSibling(csv.getFileName() + "." + extension);
    }

    /** What DuckDB selects from to read a CSV file of these rows, with nothing left for it to detect. */
    public String readCsv(Path file) {
        return "read_csv('" + file + "', auto_detect = false, header = true, quote = '\"', escape = '\"', columns = {"
                + columns.stream()
                        .map(column -> column.name() + ": '" + column.type().duckDb() + "'")
                        .collect(joining(", "))
                + "})";
    }

    public String description() {
        return String.format(Locale.ROOT, "%,d rows of %d columns", rows(), columns.size());
    }
}
