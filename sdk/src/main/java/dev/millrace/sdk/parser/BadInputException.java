package dev.millrace.sdk.parser;

import dev.millrace.sdk.error.MillraceException;

/** A flaw that no rejected record can contain, such as a file that is cut short. It fails the load. */
public final class BadInputException extends MillraceException {
    /** The offset of a flaw that is in no one record. */
    public static final long WHOLE_FILE = -1;

    private final long offset;

    /**
     * A flaw in the file.
     *
     * @param problem the rest of a sentence that starts with the file's name: "is cut short. Export it again."
     */
    public BadInputException(String problem) {
        this(WHOLE_FILE, problem);
    }

    /**
     * A flaw in the record that starts at an offset.
     *
     * @param problem the rest of a sentence that starts "The record on line 7 of orders.csv"
     */
    public BadInputException(long offset, String problem) {
        super(problem);
        this.offset = offset;
    }

    public long offset() {
        return offset;
    }
}
