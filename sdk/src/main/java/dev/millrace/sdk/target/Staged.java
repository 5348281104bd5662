package dev.millrace.sdk.target;

/**
 * A load whose rows have all been written.
 *
 * @param rows how many were written and not refused, resumed ones included and kept keys not
 * @param mayDelete false if a reject has no readable key, so that any target row could be its older version
 */
public record Staged(Load load, long rows, long rejected, boolean mayDelete) {}
