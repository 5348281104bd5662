package dev.millrace.sdk.state;

import java.util.List;

/**
 * The state that a publication commits for one table.
 *
 * @param rejects those found while publishing, on top of the ones that writers kept
 * @param replacesContent whether the table now holds this load's rows alone, so that earlier fingerprints are void
 */
public record Checkpoint(Claim claim, Published published, List<Reject> rejects, boolean replacesContent) {}
