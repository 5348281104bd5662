package dev.millrace.sdk.target;

import java.util.List;

/**
 * What publishing does to one table. Staged rows that are neither written nor refused count as skipped.
 *
 * @param rowsBefore how many rows a mirror found in the table
 * @param deletesHeld whether a mirror kept rows that it would have deleted but for a reject without a key
 * @param identity what {@link ExistingTable#identity} will be
 * @param rejectsAreLatest whether the table is known to get no row with the key of one of the load's rejects
 */
public record Outcome(
        long written,
        long deleted,
        long rowsBefore,
        boolean deletesHeld,
        List<Refusal> refusals,
        String identity,
        boolean rejectsAreLatest) {}
