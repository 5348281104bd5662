package dev.millrace.sdk.change;

/** What happened to a row. */
public enum Change {
    /** The row is new. */
    INSERT,
    /** The row has these values, whether or not it was there before. */
    UPDATE,
    /** The row is gone. Only its key is read, and other columns may be NULL. */
    DELETE,
    /** The row's key has changed. It directly follows the {@link #DELETE} of its old key. */
    MOVE
}
