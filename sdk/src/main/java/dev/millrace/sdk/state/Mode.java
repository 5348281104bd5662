package dev.millrace.sdk.state;

import java.util.Locale;

/** What a run does to its target table. */
public enum Mode {
    /** The table ends up equal to the source, deletes included. */
    MIRROR,
    /** Rows are inserted or updated by key, and none is deleted. */
    MERGE,
    /** Rows are added. */
    APPEND;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
