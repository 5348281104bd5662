package dev.millrace.file.format.header;

import java.util.List;
import java.util.function.Consumer;

/** Tells a header from the titles above it and the data below. */
public final class HeaderSearch {
    private HeaderSearch() {}

    /** Passes over titles, which fill few of the table's cells, but never so far as to make names out of data. */
    public static int find(List<Row> rows) {
        int full = Math.min(rows.stream().mapToInt(Row::filled).max().orElse(0), usualWidth(rows));
        int index = 0;
        while (full > 1 && isTitle(rows.get(index), full)) {
            index++;
        }
        if (isPlausible(rows.get(index))) {
            return index;
        }
        for (int earlier = 0; earlier < index; earlier++) {
            if (rows.get(earlier).filled() > 1) {
                return earlier;
            }
        }
        return 0;
    }

    /** Says what was taken for the header, if another choice was possible. */
    public static void announce(List<Row> rows, int index, Consumer<String> notices) {
        String took = "took line " + rows.get(index).line() + " as the header, ";
        if (index > 0) {
            notices.accept(
                    took
                            + "and what is above it as a title. If that is wrong, say how many lines to skip, as in --from skip=0.");
        }
        if (!isPlausible(rows.get(index))) {
            notices.accept(took + "though it looks like data. If the file has no header, use --from header=false.");
        } else if (isLoneHeading(rows, index + 1)) {
            notices.accept(took + "and the next as data, though it looks like names or units. To make that the header,"
                    + " use --from skip=" + (rows.get(index + 1).line() - 1) + ".");
        }
    }

    /** The commonest width above 1. One that neither the first row nor half of all rows exceed gives 1. */
    public static int usualWidth(List<Row> rows) {
        int usual = 1;
        int most = 0;
        for (Row row : rows) {
            if (row.width() > 1 && row.width() != usual && countOfWidth(rows, row.width()) > most) {
                usual = row.width();
                most = countOfWidth(rows, usual);
            }
        }
        boolean widespread = most > 1
                && (2 * most >= rows.size() || rows.get(rows.size() - 1).width() > 2);
        return usual > 1 && (rows.get(0).width() > 1 || widespread) ? usual : 1;
    }

    public static int countOfWidth(List<Row> rows, int width) {
        int count = 0;
        for (Row row : rows) {
            count += row.width() == width ? 1 : 0;
        }
        return count;
    }

    private static boolean isTitle(Row row, int full) {
        // One name for two columns is a header if it is the first that has none, or the second is named "".
        boolean halfNamed = row.width() == 2
                && (!row.cells().get(0).isFilled() || row.cells().get(1).quoted());
        return 2 * row.filled() <= full && !halfNamed;
    }

    /** Whether a row has only words, unlike every row after it. */
    private static boolean isLoneHeading(List<Row> rows, int index) {
        return index + 1 < rows.size()
                && isPlausible(rows.get(index))
                && rows.stream().skip(index + 1L).noneMatch(HeaderSearch::isPlausible);
    }

    /** Whether the cells could be names rather than data: words, or after the first cell also years. */
    private static boolean isPlausible(Row row) {
        for (int index = 0; index < row.cells().size(); index++) {
            String text = row.cells().get(index).text().strip();
            if (!text.isEmpty()
                    && text.codePoints().noneMatch(Character::isLetter)
                    && !(index > 0 && text.matches("(19|20)\\d\\d(\\D.*)?"))) {
                return false;
            }
        }
        return true;
    }
}
