package dev.millrace.sdk.state;

import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.schema.TableName;

/** A newer copy of the flow has claimed the table, so this one may commit nothing more. */
public final class FencedException extends MillraceException {
    private final transient TableName table;

    public FencedException(TableName table) {
        super("Another run of this flow has taken over " + table
                + ", so this one stopped without publishing it. Run one copy of a flow at a time.");
        this.table = table;
    }

    public TableName table() {
        return table;
    }
}
