package dev.millrace.sdk.batch;

/** What a row asks of the target. */
public enum Operation {
    /** The target should have this row. */
    WRITE,
    /** The source has this key, and the target's row stays as it is. Other columns are NULL, but for a witness. */
    KEEP,
    /** As {@link #WRITE}, for a key that is thought to be new. Only in a stream of changes. */
    INSERT,
    /** The source no longer has this key. Other columns mean nothing. Only in a stream of changes. */
    DELETE
}
