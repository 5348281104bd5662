package dev.millrace.engine.flow;

import dev.millrace.sdk.error.UsageException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which tables, rows and columns to read. A column is written {@code name} or {@code table.name}.
 *
 * @param tables names or globs; empty for all tables
 * @param columns empty for all columns
 */
public record Pick(
        List<String> tables,
        List<String> excludedTables,
        @Nullable String query,
        @Nullable String where,
        List<String> columns,
        List<String> excludedColumns) {

    public static final Pick EVERYTHING = tables(List.of());

    public Pick {
        if (query != null && !(tables.isEmpty() && excludedTables.isEmpty())) {
            throw new UsageException("--query replaces --table and --exclude. Use one or the other.");
        }
    }

    public static Pick tables(List<String> tables) {
        return new Pick(tables, List.of(), null, null, List.of(), List.of());
    }
}
