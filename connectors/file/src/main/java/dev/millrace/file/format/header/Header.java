package dev.millrace.file.format.header;

import dev.millrace.sdk.connector.Option;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Typing;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The names of a table's columns.
 *
 * @param unnamed the fields whose cell in the header is blank, which are columns only if they have a value
 */
public record Header(List<String> names, Set<Integer> unnamed) implements Serializable {
    public static final Option HEADER =
            Option.of("header", Option.Type.BOOLEAN, "Header", "Whether the first row names the columns.", "true");
    public static final Option SKIP =
            Option.of("skip", Option.Type.INTEGER, "Lines to skip", "How many lines come before the header.", null);

    /**
     * Distinct names for the cells. Only quotes keep padding, and an empty cell is named after its place.
     *
     * @param exact whether names that differ only in case are meant to, though many databases take them for one
     */
    public static Header of(List<Cell> cells, boolean exact) {
        List<String> written = cells.stream()
                .map(cell -> cell.quoted() ? cell.text() : trim(cell.text()))
                .toList();

        Set<String> taken = new HashSet<>(written.stream().map(Header::fold).toList());
        Set<String> used = new HashSet<>();
        List<String> names = new ArrayList<>();
        Set<Integer> unnamed = new HashSet<>();
        for (String name : written) {
            if (name.isEmpty() && !cells.get(names.size()).quoted()) {
                unnamed.add(names.size());
            }
            String free = name;
            if (name.isEmpty() || !used.add(exact ? name : fold(name))) {
                String stem = name.isEmpty() ? numbered(names.size()) : name;
                free = stem;
                for (int copy = 2; !taken.add(fold(free)); copy++) {
                    free = stem + "_" + copy;
                }
            }
            names.add(free);
        }
        return new Header(List.copyOf(names), unnamed.size() < cells.size() ? unnamed : Set.of());
    }

    /** Names for a file that has none: the target's if it has as many columns, or else numbers. */
    public static Header missing(int width, List<Column> target) {
        boolean fits = target.size() == width
                && target.stream().noneMatch(column -> column.name().matches("column_\\d+"));
        return new Header(
                IntStream.range(0, width)
                        .mapToObj(index -> fits ? target.get(index).name() : numbered(index))
                        .toList(),
                Set.of());
    }

    /** Columns whose types are to be inferred. */
    public List<Column> columns() {
        return IntStream.range(0, names.size())
                .mapToObj(index -> new Column(
                        names.get(index), DataType.TEXT, unnamed.contains(index) ? Typing.INFERRED : Typing.UNKNOWN))
                .toList();
    }

    private static String numbered(int index) {
        return "column_" + (index + 1);
    }

    private static String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    public static String trim(String name) {
        int from = 0;
        int to = name.length();
        while (from < to && isPadding(name.charAt(from))) {
            from++;
        }
        while (to > from && isPadding(name.charAt(to - 1))) {
            to--;
        }
        return name.substring(from, to);
    }

    private static boolean isPadding(char letter) {
        return Character.isSpaceChar(letter) || letter == '\t' || letter == '\uFEFF' || letter == '\u200B';
    }
}
