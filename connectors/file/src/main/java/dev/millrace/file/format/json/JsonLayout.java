package dev.millrace.file.format.json;

import dev.millrace.sdk.parser.BadInputException;
import java.io.Serializable;

/**
 * Where a file's records are.
 *
 * @param start the offset of the first
 * @param depth how many brackets are open around them
 * @param lines whether each is on a line of its own
 * @param path the way to their array, with dots between its steps; empty for the top
 */
record JsonLayout(long start, int depth, boolean lines, String path) implements Serializable {
    static final JsonLayout LINES = new JsonLayout(0, 0, true, "");
    static final JsonLayout SEQUENCE = new JsonLayout(0, 0, false, "");

    boolean inArray() {
        return depth > 0;
    }

    static BadInputException cutShort() {
        return new BadInputException("is cut short: its JSON is never closed. Fetch or save it again.");
    }
}
