package dev.millrace.sdk.change;

import java.time.Duration;

/** How far to read. */
public sealed interface Goal {

    /** All that had been committed when the reading began, and perhaps more. */
    record Present() implements Goal {}

    /** Exactly up to a position that {@link Capture#freeze} gave, which is also the last mark. */
    record Position(String position) implements Goal {}

    /**
     * For as long as the run lasts.
     *
     * @param interval how long a source that has to look for changes waits after finding none
     */
    record Endless(Duration interval) implements Goal {}
}
