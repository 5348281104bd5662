package dev.millrace.sdk.target;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.Rows;
import dev.millrace.sdk.state.Part;
import dev.millrace.sdk.state.Reject;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes some of a load's rows. Closing it discards what was not committed. */
public interface Writer extends AutoCloseable {
    /**
     * Writes rows, all but those that it reports as refused. It may hold rows back until {@link #flush}.
     *
     * @param rows what {@link Load#encode} made of {@code batch}, or rows that are passing through
     * @param batch null if the rows are passing through
     * @return refusals among these rows or ones held back earlier
     * @throws ShortcutFailedException if the load must be done again carefully
     */
    List<Refusal> write(Rows rows, @Nullable Batch batch);

    /** Returns the refusals among all rows not yet reported on. Called before {@link #keep} and {@link #commit}, and at the end of any split but a tiny one. */
    default List<Refusal> flush() {
        return List.of();
    }

    /** Keeps rejects together with the rows written so far. */
    void keep(List<Reject> rejects);

    /** Whether to commit after this split, rather than when the engine would. */
    default boolean wantsCommit() {
        return false;
    }

    /**
     * Makes everything written so far ready to publish. Called from time to time between splits, and last of all.
     *
     * @param parts the splits that were completed since the last commit. A load that resumes stores them atomically
     *     with their rows.
     */
    void commit(List<Part> parts);

    @Override
    void close();
}
