package dev.millrace.sdk.target;

import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.schema.TableName;

/** A table lacks rows, or has older ones, than a load or a change takes for granted. The engine loads it whole. */
public final class OutOfStepException extends MillraceException {
    private final transient TableName table;

    /** Takes the reason as the end of a sentence. */
    public OutOfStepException(TableName table, String reason) {
        super(reason);
        this.table = table;
    }

    public TableName table() {
        return table;
    }
}
