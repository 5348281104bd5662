package dev.millrace.file.csv;

/**
 * The characters that give a file its structure. A quote is special only at the start of a field, where it opens a
 * quoted part that runs to the next quote that is not doubled. Outside of one, LF, CRLF and CR each end a record.
 *
 * @param quote a character, or {@link #NO_QUOTE}
 * @param spaced whether one space after a delimiter belongs to the delimiter, as in files that were typed
 */
record Dialect(byte delimiter, int quote, boolean spaced) {
    /** Equal to no byte. */
    static final int NO_QUOTE = 256;

    /** The delimiters that are detected, in order of preference. */
    static final String USUAL_DELIMITERS = ",;\t|";

    Dialect(byte delimiter, int quote) {
        this(delimiter, quote, false);
    }

    static boolean canSeparate(int letter) {
        return letter > 0 && letter < 0x80 && !isLineEnd(letter);
    }

    static boolean isLineEnd(int letter) {
        return letter == '\n' || letter == '\r';
    }
}
