package dev.millrace.sdk.parser;

import dev.millrace.sdk.schema.Column;
import java.util.List;

/**
 * Finds record boundaries without parsing, so that one file can feed many parsers. Its {@link #process} consumes whole
 * records only, and answers {@code INPUT_NEEDED}. A chunk may end wherever a call leaves the position. After {@code DONE},
 * and at the end of the input, all that is left goes to the last parser.
 */
public interface Chunker extends Worker {
    default void setup(List<Column> columns) {}
}
