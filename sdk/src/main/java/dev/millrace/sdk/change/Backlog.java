package dev.millrace.sdk.change;

/**
 * Where a flow stands in its source.
 *
 * @param behind whether there may be changes that it has not had
 * @param held what the source keeps for it, for people: "12 MB of log", "300 rows of history"
 */
public record Backlog(boolean behind, String held) {}
