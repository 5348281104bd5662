package dev.millrace.sdk.parser;

import dev.millrace.sdk.schema.Column;
import java.util.List;

/**
 * What parsers and chunkers have in common. One thread calls {@code setup}, then the rest, then {@link #destroy}. A worker
 * gets whole records in order, but not always from the file's first, and the same bytes may be parsed more than once.
 */
public interface Worker {
    /**
     * Consumes what it can of the input. Bytes that it leaves are there again in the next call. Answers that keep coming
     * with nothing consumed fail the load.
     *
     * @throws BadInputException to fail the load with the file and the line
     */
    Answer process(Input input, InputState state);

    /**
     * Consumes bytes up to the start of a record, given input that starts anywhere. It answers {@code DONE} when it is
     * there, or else {@code INPUT_NEEDED}. By default it finds the start of the next line.
     */
    default Answer alignPortion(Input input, InputState state) {
        int end = input.lineEnd();
        if (end < 0) {
            return Answer.INPUT_NEEDED;
        }
        input.consumeLine(end);
        return Answer.DONE;
    }

    /** Asks a call that is under way to return soon. It comes from another thread, at any time. */
    default void cancel() {}

    /** Releases what the worker holds. It always runs, even if {@code setup} failed. */
    default void destroy(List<Column> columns) {}
}
