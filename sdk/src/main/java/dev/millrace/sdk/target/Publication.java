package dev.millrace.sdk.target;

import dev.millrace.sdk.state.Checkpoint;
import dev.millrace.sdk.state.FencedException;
import java.util.List;

/** Loads that are one step from being visible. Closing without a commit leaves the target as it was. */
public interface Publication extends AutoCloseable {
    /** One outcome for each load, in order, for the engine to check against its guards. */
    List<Outcome> outcomes();

    /**
     * Makes the rows visible and records the checkpoints, so that after any crash both or neither have happened. The
     * loads' own come first, and others may follow.
     *
     * @throws FencedException if any claim is out of date
     */
    void commit(List<Checkpoint> checkpoints);

    @Override
    void close();
}
