package dev.millrace.sdk.parser;

import dev.millrace.sdk.schema.Column;
import java.util.List;

/** Turns the records of a file, or of a piece of one, into rows. */
public interface Parser extends Worker {
    /**
     * Prepares to parse.
     *
     * @param columns what {@link ParserFactory#columns} returned. A column's index here is its index in the output.
     */
    void setup(List<Column> columns, Output output);

    /** The record that the parser has just consumed, and answered {@code REJECT} for. */
    default RejectedRecord rejectedRecord() {
        throw new IllegalStateException("The parser answered REJECT, but does not implement rejectedRecord.");
    }
}
