package dev.millrace.sdk.target;

import java.util.List;

/**
 * What has become of a flow's messages.
 *
 * @param outstanding those without a final receipt
 * @param pending those of them whose subscriber has said that it is at work
 * @param examples a line on each of the first few that have failed or are pending
 */
public record Receipts(long acknowledged, long failed, long outstanding, long pending, List<String> examples) {}
