package dev.millrace.sdk.change;

import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.source.ScanRequest;
import java.util.List;

/**
 * A table whose changes a flow takes.
 *
 * @param table as the source described it
 * @param request the filter, and the columns that a change has, with the types that a scan would be asked for
 * @param key the source's names for the columns that rows are matched by; never empty
 */
public record Tracked(Table table, ScanRequest request, List<String> key) {

    public TableName name() {
        return table.name();
    }
}
