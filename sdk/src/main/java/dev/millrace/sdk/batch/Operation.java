package dev.millrace.sdk.batch;

/** What a row asks of the target. */
public enum Operation {
    /** The target should have this row. */
    WRITE,
    /** The source has this key, and the target's row stays as it is. Other columns are NULL, but for a witness. */
    KEEP,
    /** As {@link #WRITE}, for a key that is thought to be new. Only in a stream of changes. */
    INSERT,
    /** The source no longer has this key. The batch has only the key's columns, in order. Only in a stream of changes. */
    DELETE,
    /**
     * As {@link #WRITE}, but the columns in {@link Batch#unchanged} keep what the target's row has. If the key has
     * changed, more columns follow the table's, with the key that the target has the row under. Only in a stream of changes.
     */
    PATCH;

    /**
     * A patch is about the row as it was before all the changes whose locators are within this distance of its own, so
     * that rows can swap keys.
     */
    public static final long PATCH_REACH = 1L << 30;
}
