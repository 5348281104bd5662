package dev.millrace.sql.jdbc;

import dev.millrace.sdk.error.MillraceException;
import org.jspecify.annotations.Nullable;

/** The database would not take a statement because of the values in some row. Other rows may be fine. */
public final class RefusedException extends MillraceException {
    /** For a refusal that does not say which row it is about. */
    public static final long UNKNOWN_ROW = -1;

    private final boolean keyConflict;
    private final long row;

    /** One that Millrace makes itself, about no row in particular. */
    public RefusedException(String reason) {
        this(reason, false, UNKNOWN_ROW, null);
    }

    public RefusedException(String reason, boolean keyConflict, long row, @Nullable Throwable cause) {
        super(reason, cause);
        this.keyConflict = keyConflict;
        this.row = row;
    }

    /** Whether the row only clashes with another one. */
    public boolean isKeyConflict() {
        return keyConflict;
    }

    /** Which of the statement's rows it was, from 0. */
    public long row() {
        return row;
    }
}
