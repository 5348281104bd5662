package dev.millrace.file.parse;

import dev.millrace.sdk.parser.Input;
import dev.millrace.sdk.parser.Output;

/** An output as the engine sees it. */
public interface Collector extends Output {
    /** How many rows have ended, rejected ones included. */
    long rows();

    /** Hands on the rows that have ended, and lets go of the input's array. */
    void flush();

    /** Names the input whose array values may stay in. It must call {@link #flush} before it overwrites that. */
    default void borrowFrom(Input input) {}
}
