package dev.millrace.file.csv;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Reads and writes the names of a file's columns.
 *
 * <p>Some content means one thing from a spreadsheet and another from a database: a row of only delimiters, or a text
 * such as {@code 1,5}. When we write any, we mark the file as exact by quoting the first name that needs no quotes, and
 * no other such name. Every CSV reader ignores the mark, and it goes wherever the file is copied.
 */
final class Header {
    private Header() {}

    /** Distinct names for the cells. Only quotes keep padding, and an empty cell is named after its place. */
    static List<String> names(List<Line.Cell> cells) {
        List<String> written = new ArrayList<>();
        for (Line.Cell cell : cells) {
            written.add(cell.quoted() ? cell.text() : trim(cell.text()));
        }
        Set<String> taken = new HashSet<>(written);
        Set<String> names = new LinkedHashSet<>();
        for (String name : written) {
            if (name.isEmpty() || !names.add(name)) {
                String stem = name.isEmpty() ? unnamed(names.size()) : name;
                String free = stem;
                for (int copy = 2; !taken.add(free); copy++) {
                    free = stem + "_" + copy;
                }
                names.add(free);
            }
        }
        return List.copyOf(names);
    }

    static Set<Integer> unnamedFields(List<Line.Cell> cells) {
        Set<Integer> unnamed = new HashSet<>();
        for (int field = 0; field < cells.size(); field++) {
            if (!cells.get(field).quoted() && cells.get(field).text().isBlank()) {
                unnamed.add(field);
            }
        }
        return unnamed.size() < cells.size() ? unnamed : Set.of();
    }

    static String unnamed(int index) {
        return "column_" + (index + 1);
    }

    private static String trim(String name) {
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

    /** Whether the cells could be names rather than data: words, or after the first cell also years. */
    static boolean isPlausible(List<Line.Cell> cells) {
        for (int index = 0; index < cells.size(); index++) {
            String text = cells.get(index).text().strip();
            if (!text.isEmpty() && !hasLetter(text) && !(index > 0 && text.matches("(19|20)\\d\\d(\\D.*)?"))) {
                return false;
            }
        }
        return true;
    }

    private static boolean hasLetter(String text) {
        for (int index = 0; index < text.length(); index++) {
            if (Character.isLetter(text.codePointAt(index))) {
                return true;
            }
        }
        return false;
    }

    static boolean isMarkedExact(List<Line.Cell> cells, byte delimiter) {
        boolean first = true;
        for (Line.Cell cell : cells) {
            boolean needed = needsQuotes(cell.text(), delimiter);
            if (cell.quoted() != (needed || first)) {
                return false;
            }
            first &= needed;
        }
        return true;
    }

    /** The header's text, without a line end. One that has quotes anyway is always marked. */
    static String format(List<String> names, byte delimiter, boolean exact) {
        boolean mark = exact || names.stream().anyMatch(name -> needsQuotes(name, delimiter));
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
        return name.isEmpty() || !trim(name).equals(name) || name.regionMatches(true, 0, "sep=", 0, 4);
    }
}
