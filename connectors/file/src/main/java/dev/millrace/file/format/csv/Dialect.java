package dev.millrace.file.format.csv;

import dev.millrace.sdk.text.Lines;
import java.io.Serializable;

/**
 * The characters that give a file its structure. A quote is special only at the start of a field, where it opens a quoted
 * part that runs to the next quote that is not doubled or escaped. Outside of one, LF, CRLF and CR each end a record.
 *
 * @param quote a character, or {@link #NONE}
 * @param escape a character that makes a quote, a delimiter, a line end or itself ordinary, or {@link #NONE}
 * @param comment what a line starts with to be left out, or empty
 * @param spaced whether one space after a delimiter belongs to the delimiter, as in files that were typed
 */
record Dialect(byte delimiter, int quote, int escape, String comment, boolean spaced) implements Serializable {
    /** Equal to no byte. */
    static final int NONE = 256;

    /** The delimiters that are detected, in order of preference. */
    static final String USUAL_DELIMITERS = ",;\t|";

    Dialect with(byte other, boolean withSpace) {
        return new Dialect(other, quote, escape, comment, withSpace);
    }

    static boolean canSeparate(int letter) {
        return letter > 0 && letter < 0x80 && !Lines.isBreak(letter);
    }

    boolean hasUsualDelimiter() {
        return USUAL_DELIMITERS.indexOf(delimiter) >= 0;
    }
}
