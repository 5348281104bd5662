package dev.millrace.file.format.csv;

import dev.millrace.file.format.header.Cell;
import dev.millrace.file.format.header.Header;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Some content means one thing from a spreadsheet and another from a database: a row of only delimiters, or a text such as
 * {@code 1,5}. When we write any, we mark the file as exact by quoting the first name in its header that needs no quotes,
 * and no other such name. Every CSV reader ignores the mark, and it goes wherever the file is copied.
 */
final class ExactMark {
    private ExactMark() {}

    static boolean isOn(List<Cell> cells, byte delimiter) {
        boolean first = true;
        for (Cell cell : cells) {
            boolean needed = needsQuotes(cell.text(), delimiter);
            if (cell.quoted() != (needed || first)) {
                return false;
            }
            first &= needed;
        }
        return true;
    }

    /** A header's text, without a line end. One that has quotes anyway, or names that differ only in case, is always marked. */
    static String header(List<String> names, byte delimiter, boolean exact) {
        boolean twins = names.stream()
                        .map(name -> name.toLowerCase(Locale.ROOT))
                        .distinct()
                        .count()
                < names.size();
        boolean mark = exact || twins || names.stream().anyMatch(name -> needsQuotes(name, delimiter));
        List<String> fields = new ArrayList<>();
        for (String name : names) {
            boolean needed = needsQuotes(name, delimiter);
            fields.add(needed || mark ? '"' + name.replace("\"", "\"\"") + '"' : name);
            mark &= needed;
        }
        return String.join(Character.toString(delimiter), fields);
    }

    /** Whether a bare name would be misread, or could mislead the detection of the layout. */
    private static boolean needsQuotes(String name, byte delimiter) {
        for (int index = 0; index < name.length(); index++) {
            char letter = name.charAt(index);
            if (letter < ' ' || letter == '"' || letter == delimiter || Dialect.USUAL_DELIMITERS.indexOf(letter) >= 0) {
                return true;
            }
        }
        return name.isEmpty() || !Header.trim(name).equals(name) || name.regionMatches(true, 0, "sep=", 0, 4);
    }
}
