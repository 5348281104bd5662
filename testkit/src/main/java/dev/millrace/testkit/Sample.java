package dev.millrace.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.schema.Typing;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** A small table, with each value as its text and null for NULL. */
public record Sample(Table table, List<List<@Nullable String>> rows) {

    /** A table with no rows. Each column is its name, a space and its type: {@code "id int64"}. */
    public static Sample of(String name, String... columns) {
        List<Column> parsed = new ArrayList<>();
        for (String column : columns) {
            int space = column.lastIndexOf(' ');
            parsed.add(new Column(
                    column.substring(0, space),
                    DataType.parse(column.substring(space + 1)).orElseThrow(),
                    Typing.DECLARED));
        }
        return new Sample(new Table(TableName.of(name), parsed), List.of());
    }

    /** The rows (1, "row 1"), (2, "row 2") and so on, keyed by the first column. */
    public static Sample numbered(String name, int count) {
        return numbered(name, count, "");
    }

    static Sample numbered(String name, int count, String padding) {
        List<List<@Nullable String>> rows = new ArrayList<>();
        for (int id = 1; id <= count; id++) {
            rows.add(Arrays.<@Nullable String>asList(Integer.toString(id), "row " + id + padding));
        }
        return new Sample(of(name, "id int64", "label text").keyedBy("id").table(), rows);
    }

    /** A column of each type, with its extremes, its awkward values and NULL. */
    public static Sample everyType(String name) {
        Map<String, List<String>> values = new LinkedHashMap<>();
        values.put("id int64", List.of("1", "2", "3", "4", "5", "6", "7", "8", "9"));
        values.put("flag boolean", List.of("true", "false"));
        values.put("small int16", List.of("-32768", "32767", "0"));
        values.put("medium int32", List.of("-2147483648", "2147483647"));
        values.put("large int64", List.of("-9223372036854775808", "9223372036854775807"));
        values.put("single float", List.of("0.1", "3.4028235E+38", "1.4E-45", "NaN", "Infinity", "-Infinity"));
        values.put(
                "wide double",
                List.of("0.30000000000000004", "1.7976931348623157E+308", "4.9E-324", "NaN", "Infinity", "-Infinity"));
        values.put("price decimal(10,2)", List.of("99999999.99", "-0.01", "1.50", "0.00", "NaN"));
        values.put("exact decimal(50,20)", List.of("12345678901234567890123.00000000000000000001"));
        values.put(
                "free decimal",
                List.of("7", "300.125", "1.10", "-0.00001", "100000000", "NaN", "Infinity", "-Infinity"));
        values.put(
                "words text", List.of("", "NULL", "\\N", " padded ", "a,\"b\"\r\nc\t\\", "00731", "żółć 日本 🙂", "1e5"));
        values.put("bytes binary", List.of("\\x", "\\x00ff0a"));
        values.put(
                "day date",
                List.of("0001-01-01", "1582-10-10", "0044-03-15 BC", "12000-06-01", "infinity", "-infinity"));
        values.put("clock time", List.of("00:00:00", "23:59:59.999999", "24:00:00"));
        values.put(
                "wall timestamp",
                List.of(
                        "2023-03-12 02:30:00",
                        "0001-01-01 00:00:00",
                        "1582-10-10 12:00:00",
                        "1969-12-31 23:59:59.000001",
                        "infinity"));
        values.put(
                "moment timestamptz",
                List.of("2023-11-05 06:30:00.5+00:00", "0044-03-15 12:00:00+00:00 BC", "-infinity"));
        values.put(
                "token uuid", List.of("00000000-0000-0000-0000-000000000000", "ffeeddcc-bbaa-9988-7766-554433221100"));
        values.put("document json", List.of("{\"b\": 1.0,  \"a\": [null]}", "1.0", "null", "\"\""));
        Sample sample = of(name, values.keySet().toArray(new String[0])).keyedBy("id");
        for (int row = 0; row < 9; row++) {
            List<@Nullable String> cells = new ArrayList<>();
            for (List<String> column : values.values()) {
                cells.add(row < column.size() ? column.get(row) : null);
            }
            sample = sample.with(cells.toArray(new String[0]));
        }
        return sample;
    }

    /** With NULL for the values that fail a test, which is given each one's type and text. */
    public Sample keeping(BiPredicate<DataType, String> test) {
        return changing((type, value) -> test.test(type, value) ? value : null);
    }

    private Sample changing(BiFunction<DataType, String, @Nullable String> change) {
        List<List<@Nullable String>> kept = new ArrayList<>();
        for (List<@Nullable String> row : rows) {
            List<@Nullable String> cells = new ArrayList<>(row);
            for (int column = 0; column < cells.size(); column++) {
                String value = cells.get(column);
                cells.set(
                        column,
                        value == null
                                ? null
                                : change.apply(table.columns().get(column).type(), value));
            }
            kept.add(cells);
        }
        return new Sample(table, kept);
    }

    public Sample keyedBy(String... key) {
        return new Sample(new Table(table.name(), table.columns(), List.of(key), Set.of()), rows);
    }

    /** With one more row. */
    public Sample with(@Nullable String... values) {
        List<List<@Nullable String>> more = new ArrayList<>(rows);
        more.add(Arrays.asList(values));
        return new Sample(table, more);
    }

    /** Checks rows that were read back, in any order. Decimals without a scale are compared by value if they are padded. */
    void assertSameAs(List<List<@Nullable String>> read, boolean padded) {
        assertThat(padded ? unpadded(read) : read).containsExactlyInAnyOrderElementsOf(padded ? unpadded(rows) : rows);
    }

    private List<List<@Nullable String>> unpadded(List<List<@Nullable String>> all) {
        return new Sample(table, all)
                .changing((type, value) -> type.equals(DataType.of(Kind.DECIMAL)) && value.contains(".")
                        ? value.replaceFirst("\\.?0*$", "")
                        : value)
                .rows();
    }

    public Sample withoutRows() {
        return new Sample(table, List.of());
    }
}
