package dev.millrace.sdk.target;

import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.NativeType;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.state.Mode;
import dev.millrace.sdk.state.StateStore;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * An open target. For each table the engine inspects it, claims it in {@link #state}, begins a load, writes through the
 * load's writers, and publishes. Opening and inspecting create nothing. Several threads call a target at once.
 */
public interface Target extends AutoCloseable {
    /**
     * What the engine must know about a target.
     *
     * @param system the kind of database, as in {@link NativeType}
     * @param writers the most tables that may be loading at once
     * @param defaultSchema where a table goes unless told otherwise; empty if there are no schemas
     * @param caseSensitive whether names that differ only in case are distinct
     * @param maxNameBytes the longest table or column name
     */
    record Traits(
            String system,
            Set<Mode> modes,
            int writers,
            String defaultSchema,
            boolean caseSensitive,
            int maxNameBytes) {}

    Traits traits();

    /** The one table that the target consists of, as a single file does. Empty if it can hold many. */
    default Optional<TableName> onlyTable() {
        return Optional.empty();
    }

    /** The table as it is now, under its stored spelling, if it exists. */
    Optional<ExistingTable> inspect(TableName table);

    /** Compares a column of a table that was inspected with one that a source offers for it. */
    default Fit fit(TableName table, Column existing, Column offered) {
        return Fit.BY_TYPE;
    }

    StateStore state();

    /** Prepares a place for rows that readers do not see, and clears away what an interrupted load left. */
    Load begin(LoadRequest request);

    /**
     * Does everything to publish linked loads together, short of committing. Their writers have committed and closed.
     *
     * @throws ShortcutFailedException if the loads must be done again carefully
     */
    Publication publish(List<Staged> loads);

    /** Makes calls that are blocked in other threads fail soon. Abandoning loads must still work afterwards. */
    default void cancel() {}

    @Override
    void close();
}
