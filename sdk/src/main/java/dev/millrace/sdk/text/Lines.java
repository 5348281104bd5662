package dev.millrace.sdk.text;

/** Line ends in byte arrays: LF, CRLF and CR. */
public final class Lines {

    private Lines() {}

    public static boolean isBreak(int letter) {
        return letter == '\n' || letter == '\r';
    }

    /** The index of the first CR or LF in {@code text[from..to)}, or {@code to}. */
    public static int nextBreak(byte[] text, int from, int to) {
        return Ascii.find(text, from, to, '\n', '\r');
    }

    /** The line end that starts at an index, or the empty string if none does. */
    public static String breakAt(byte[] text, int at, int to) {
        if (at >= to || !isBreak(text[at])) {
            return "";
        }
        return text[at] == '\n' ? "\n" : at + 1 < to && text[at + 1] == '\n' ? "\r\n" : "\r";
    }

    /** Whether {@code text[from..to)} has only spaces and tabs, or the 0x1A with which DOS programs end a file. */
    public static boolean isBlank(byte[] text, int from, int to) {
        for (int at = from; at < to; at++) {
            if (text[at] != ' ' && text[at] != '\t' && text[at] != 0x1A) {
                return false;
            }
        }
        return true;
    }
}
