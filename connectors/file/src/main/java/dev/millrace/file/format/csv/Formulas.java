package dev.millrace.file.format.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

/** Text that a spreadsheet would run. An apostrophe before it keeps it text. */
final class Formulas {
    static final char GUARD = '\'';

    private Formulas() {}

    /**
     * Whether text needs the guard.
     *
     * @param mayBeNumber whether the column is text only for want of a type, so that {@code -5} is a number
     */
    static boolean isFormulaLike(byte[] text, int from, int to, boolean mayBeNumber) {
        int at = from;
        while (at < to && (text[at] == ' ' || text[at] == '\n')) {
            at++;
        }
        if (at == to || "=+-@\t\r".indexOf(text[at]) < 0) {
            return false;
        }
        return !(mayBeNumber && new String(text, from, to - from, ISO_8859_1).matches("-\\d+([.,]\\d+)?"));
    }

    static String guard(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return isFormulaLike(bytes, 0, bytes.length, false) ? GUARD + text : text;
    }
}
