package dev.millrace.sdk.state;

import java.util.Map;

/**
 * The rejects that a replay does away with, in the commit of its rows. If any is no longer as it was listed, the commit
 * fails, which is what makes a replay happen once.
 *
 * @param runs the run of each, by its id
 * @param asLatest whether the replay took them all to be {@link StoredReject#latest}
 * @param remembered whether to know them again if a later mirror finds them
 */
public record Settlement(Map<Long, String> runs, boolean asLatest, boolean remembered) {}
