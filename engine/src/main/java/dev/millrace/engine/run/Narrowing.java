package dev.millrace.engine.run;

import dev.millrace.engine.plan.TablePlan;
import dev.millrace.sdk.source.Scan;
import dev.millrace.sdk.source.ScanRequest;
import dev.millrace.sdk.source.Selection;
import dev.millrace.sdk.source.Source;
import dev.millrace.sdk.target.OutOfStepException;
import dev.millrace.sdk.target.Target;
import java.util.List;
import java.util.Optional;

/** Limits a run to a part of its flow, as a repair does. Several threads call it at once. */
public interface Narrowing {
    /** The whole flow. */
    Narrowing NONE = selection -> true;

    /** Whether to load a table. One that is left out is neither claimed nor looked at. */
    boolean includes(Selection selection);

    /** Refuses what is wrong with the plans, and returns those that are worth loading. Nothing is claimed yet. */
    default List<TablePlan> review(Source source, Target target, List<TablePlan> plans) {
        return plans;
    }

    /** For a dry run: about how many rows of a reviewed table would be read, if not all. */
    default Optional<Long> estimate(TablePlan plan) {
        return Optional.empty();
    }

    /** Hears of the tables that an attempt is about to load, once they are claimed and before any is scanned. */
    default void claimed(Source source, Target target, List<TablePlan> plans) {}

    /** Whether the target has had every change to a table, so that a row which differs there was updated. */
    default boolean hasHadChanges(TablePlan plan) {
        return false;
    }

    /** What commits with the tables. It is asked for after {@link #claimed}. */
    default Companion companion() {
        return Companion.NONE;
    }

    /** The position to publish with a table, once its rows are read. */
    default Optional<String> position(TablePlan plan) {
        return Optional.empty();
    }

    /** What to record as loaded with each table, besides its scan's own. */
    default List<String> fingerprints() {
        return List.of();
    }

    /** The rows to load. It is called after the table is claimed, so no earlier run of the flow can still publish. */
    default Scan scan(Source source, TablePlan plan, ScanRequest request) {
        return source.scan(request);
    }

    /** Says whether scanning the linked tables again would give what a publication has found lacking. */
    default boolean widen(OutOfStepException lack) {
        return false;
    }
}
