package dev.millrace.file.format.csv;

import dev.millrace.file.format.header.Header;
import java.io.Serializable;
import java.util.Map;

/**
 * How one file is laid out.
 *
 * @param headerFrom the offset of the header
 * @param headerText the header as it is written, without its line end; empty if there is none
 * @param lineEnd the header's own
 * @param start the offset of the first record
 * @param exact whether the header has the mark that {@link ExactMark} describes
 * @param keepsEmptyRows whether a row of nothing but delimiters is a row of NULLs
 */
record CsvLayout(
        Dialect dialect,
        Header header,
        long headerFrom,
        String headerText,
        String lineEnd,
        long start,
        boolean exact,
        boolean keepsEmptyRows,
        Map<String, String> detected)
        implements Serializable {
    int width() {
        return header.names().size();
    }

    /** Whether only text is ever in quotes. With a delimiter such as a colon, times are too. */
    boolean quotesOnlyText() {
        return exact && dialect.hasUsualDelimiter();
    }
}
