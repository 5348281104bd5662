package dev.millrace.engine.run;

import dev.millrace.sdk.state.Checkpoint;
import dev.millrace.sdk.target.Outcome;
import dev.millrace.sdk.target.Staged;
import java.util.List;

/** What has to commit together with a run's tables, such as a stream's position. Several threads call it at once. */
public interface Companion {
    Companion NONE = outcomes -> List.of();

    /** Whether all the tables must be published in one commit. */
    default boolean bindsTables() {
        return false;
    }

    /** Loads of other tables, in the run's own target. There are none unless it binds the tables. */
    default List<Staged> staged() {
        return List.of();
    }

    /** What else a commit records, given the outcomes of those loads. */
    List<Checkpoint> checkpoints(List<Outcome> outcomes);
}
