package dev.millrace.sdk.target;

import java.util.List;
import java.util.Set;

/**
 * What publishing does to one table. Staged rows that are neither written nor refused count as skipped.
 *
 * @param rowsBefore how many rows a mirror found in the table
 * @param deletesHeld whether a mirror kept rows that it would have deleted but for a reject without a key
 * @param identity what {@link ExistingTable#identity} will be
 * @param olderRows fingerprints of the rows that the load's rejects would have replaced, if they are surely older
 */
public record Outcome(
        long written,
        long deleted,
        long rowsBefore,
        boolean deletesHeld,
        List<Refusal> refusals,
        String identity,
        Set<String> olderRows) {}
