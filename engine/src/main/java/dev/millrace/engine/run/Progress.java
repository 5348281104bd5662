package dev.millrace.engine.run;

import dev.millrace.sdk.schema.TableName;
import java.util.List;

/** How far a run has got. */
public record Progress(int tablesDone, int tables, long rowsRead, List<Active> active) {
    /**
     * A table that is under way.
     *
     * @param estimatedRows 0 if unknown
     * @param staged whether all its rows are in, and only publishing is left
     */
    public record Active(TableName table, long rows, long estimatedRows, boolean staged) {}
}
