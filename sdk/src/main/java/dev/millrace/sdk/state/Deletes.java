package dev.millrace.sdk.state;

import dev.millrace.sdk.schema.TableName;

/** What a mirror does with a row that its source no longer has. */
public enum Deletes {
    HARD,
    /** The row stays, with the time in {@link #COLUMN}, which is NULL again if its key comes back. */
    SOFT;

    public static final String COLUMN = TableName.RESERVED_PREFIX + "deleted_at";
}
