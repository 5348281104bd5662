package dev.millrace.file.csv;

import dev.millrace.file.disk.TextFile;
import java.util.List;
import java.util.Set;

/**
 * How one file is laid out.
 *
 * @param unnamed the fields whose cell in the header is blank
 * @param header the bytes of the header, without its line end; none if there is no header
 * @param data everything after the header
 * @param exact whether the header has the mark that {@link Header} describes
 */
record Layout(
        Dialect dialect,
        List<String> names,
        Set<Integer> unnamed,
        Portion header,
        Portion data,
        boolean exact,
        Tokenizer.Skipping skipping) {
    int width() {
        return names.size();
    }

    Tokenizer tokenize(TextFile file, Portion portion) {
        return new Tokenizer(file, portion, dialect, width(), skipping);
    }

    /** Whether a record is left out, judging only by its length and its last byte. For counting. */
    boolean skips(long length, byte last) {
        return switch (skipping) {
            case NOTHING -> false;
            case BLANK_LINES -> length == 0;
            case EMPTY_ROWS -> length == 0 || (length == width() - 1 && last == dialect.delimiter());
        };
    }

    /** Whether only text is ever in quotes. With a delimiter such as a colon, times are too. */
    boolean quotesOnlyText() {
        return exact && Dialect.USUAL_DELIMITERS.indexOf(dialect.delimiter()) >= 0;
    }
}
