package dev.millrace.file.format.json;

import dev.millrace.sdk.parser.BadInputException;
import dev.millrace.sdk.parser.Input;
import dev.millrace.sdk.text.Ascii;

/** Finds the end of a value by its quotes and brackets alone, so that a malformed one can be passed over too. */
final class Structure {
    static final int MAX_DEPTH = 1000;
    static final int UNFINISHED = -1;

    private int depth;
    private boolean inString;
    private boolean escaped;

    /** A scan that starts inside this many brackets. */
    Structure(int depth) {
        this.depth = depth;
    }

    /** The index after the value that starts at {@code from}, or {@link #UNFINISHED}. */
    static int endOfValue(byte[] text, int from, int to) {
        int end = new Structure(0).scan(text, from, to);
        // A stray closing bracket is a value of its own.
        return end == from ? from + 1 : end;
    }

    /** Consumes the value at the position, however long it is, and returns false if the input ends first. */
    boolean skip(Input input) {
        while (input.reserve(1)) {
            int end = scan(input.bytes(), input.position(), input.limit());
            input.consume((end == UNFINISHED ? input.limit() : end) - input.position());
            if (end != UNFINISHED) {
                return true;
            }
        }
        return false;
    }

    private int scan(byte[] text, int from, int to) {
        for (int at = from; at < to; at++) {
            if (escaped) {
                escaped = false;
            } else if (inString) {
                at = Ascii.find(text, at, to, '"', '\\');
                escaped = at < to && text[at] == '\\';
                inString = at == to || escaped;
                if (!inString && depth == 0) {
                    return at + 1;
                }
            } else if (text[at] == '"') {
                inString = true;
            } else if (text[at] == '{' || text[at] == '[') {
                if (++depth > MAX_DEPTH) {
                    throw new BadInputException(
                            "is nested more than " + MAX_DEPTH + " levels deep, which is the limit.");
                }
            } else if (text[at] == '}' || text[at] == ']') {
                if (depth <= 1) {
                    return at + depth;
                }
                depth--;
            } else if (depth == 0 && (text[at] == ',' || isSpace(text[at]))) {
                return at;
            }
        }
        return UNFINISHED;
    }

    static boolean isSpace(byte letter) {
        return letter == ' ' || letter == '\n' || letter == '\r' || letter == '\t';
    }

    static int skipSpace(byte[] text, int from, int to) {
        int at = from;
        while (at < to && text[at] <= ' ' && isSpace(text[at])) {
            at++;
        }
        return at;
    }

    /** Consumes white space and these characters, and returns the byte that follows, or -1 at the end. */
    static int peek(Input input, String passed) {
        while (input.reserve(1)) {
            byte next = input.bytes()[input.position()];
            if (!isSpace(next) && passed.indexOf(next) < 0) {
                return next & 0xFF;
            }
            input.consume(1);
        }
        return -1;
    }
}
