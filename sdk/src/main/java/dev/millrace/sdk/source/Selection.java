package dev.millrace.sdk.source;

import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.TableName;
import org.jspecify.annotations.Nullable;

/**
 * What to read.
 *
 * @param table one of the source's tables, or just a label if there is a query
 * @param query SQL to read instead of a table
 * @param filter a SQL condition that rows must meet
 * @param targetSystem the kind of database that the rows are for, or empty. For its own kind, a source may describe
 *     columns as {@link Kind#NATIVE} to keep their values verbatim.
 */
public record Selection(
        TableName table, @Nullable String query, @Nullable String filter, String targetSystem) {
    public static Selection of(TableName table) {
        return new Selection(table, null, null, "");
    }
}
