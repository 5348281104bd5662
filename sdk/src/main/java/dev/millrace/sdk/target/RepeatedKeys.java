package dev.millrace.sdk.target;

import dev.millrace.sdk.batch.Operation;

/** What it means when two of a load's rows have one key. */
public enum RepeatedKeys {
    /** The source's own key rules it out, unless the target's collation merges two. Then as {@link #REJECTED}. */
    IMPOSSIBLE,
    /** They are distinct rows to the source, so the earlier one is rejected. */
    REJECTED,
    /** They are versions of one row, so the earlier one is skipped. */
    SUPERSEDED,
    /**
     * They are changes to one row, in the order of their locators. The load has nothing but changes, in batches of any
     * {@link Operation}, so a mirror deletes only the keys that it is told to.
     */
    CHANGES
}
