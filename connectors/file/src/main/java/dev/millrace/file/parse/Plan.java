package dev.millrace.file.parse;

import dev.millrace.sdk.parser.Content;
import dev.millrace.sdk.parser.Input;

/** One file's parsers and chunkers, ready to run. Threads may share it. */
public interface Plan {
    Outline outline();

    /** Parses a piece, reading {@code step} bytes at a time. */
    void parse(Content content, Piece piece, int step, Collector output);

    /** The first boundary that a chunker finds in a piece at or after an offset, or {@link Input#TO_THE_END}. */
    long chunk(Content content, Piece piece, int step, long least);

    /** The start of a record in a piece that starts anywhere, or {@link Input#TO_THE_END}. */
    long align(Content content, Piece piece, int step);
}
