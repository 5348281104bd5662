package dev.millrace.sdk.batch;

/** What a row asks of the target. */
public enum Operation {
    /** The target should have this row. */
    WRITE,
    /** The source has this key but its row was rejected, so the target's row stays. Other columns are NULL. */
    KEEP
}
