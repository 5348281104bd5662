package dev.millrace.file.csv;

import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.source.Split;

/**
 * A run of whole records.
 *
 * @param line the line on which it starts, from 1
 */
record Portion(long from, long to, long line) {
    private static final String VERSION = "csv1";

    static Portion of(Split split) {
        String[] parts = split.position().split(":");
        if (parts.length != 4 || !parts[0].equals(VERSION)) {
            throw new MillraceException("The position " + split.position() + " is not one in a delimited file.");
        }
        return new Portion(Long.parseLong(parts[1]), Long.parseLong(parts[2]), Long.parseLong(parts[3]));
    }

    Split toSplit() {
        return new Split(VERSION + ":" + from + ":" + to + ":" + line);
    }

    /** At most the first {@code bytes} of this portion, which may cut its last record short. */
    Portion first(long bytes) {
        return new Portion(from, Math.min(to, from + bytes), line);
    }
}
