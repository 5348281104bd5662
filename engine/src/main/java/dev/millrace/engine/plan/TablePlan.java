package dev.millrace.engine.plan;

import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.schema.Typing;
import dev.millrace.sdk.source.Selection;
import dev.millrace.sdk.target.ExistingTable;
import dev.millrace.sdk.target.Scope;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a run will do with one table.
 *
 * @param source the table as the source described it
 * @param key the target's names for the columns that rows are matched by
 * @param created whether Millrace made the target table, or is about to
 */
public record TablePlan(
        Selection selection,
        Table source,
        TableName name,
        List<ColumnPlan> columns,
        List<String> key,
        @Nullable ExistingTable existing,
        boolean created) {

    /** The target table as the batches will fill it. */
    public Table table() {
        Set<TableName> parents = existing == null ? Set.of() : existing.table().parents();
        return new Table(name, columns.stream().map(ColumnPlan::written).toList(), key, parents);
    }

    public List<Column> readColumns() {
        return columns.stream().map(ColumnPlan::read).toList();
    }

    public Set<String> widened() {
        return columns.stream()
                .filter(column -> column.change() == ColumnPlan.Change.WIDEN)
                .map(column -> column.written().name())
                .collect(Collectors.toSet());
    }

    /** Whether the target has no rows yet. */
    public boolean startsEmpty() {
        return existing == null || existing.empty();
    }

    /** Whether the source's own key keeps the target's key unique. Conversion could make two keys one: "1" and "01". */
    public boolean uniqueKeys() {
        List<String> intact = columns.stream()
                .filter(column -> key.contains(column.written().name()))
                .filter(column -> column.read().typing() == Typing.DECLARED
                        && column.written().type().holds(column.read().type()))
                .map(column -> column.read().name())
                .toList();
        return !source.key().isEmpty() && intact.containsAll(source.key());
    }

    /** The part of the target that a filtered run is responsible for. */
    public @Nullable Scope scope(String sourceSystem) {
        if (selection.filter() == null) {
            return null;
        }
        Map<String, String> names = new LinkedHashMap<>();
        columns.forEach(
                column -> names.put(column.read().name(), column.written().name()));
        return new Scope(selection.filter(), sourceSystem, selection.table().name(), names);
    }

    /** The source table or query, as it is recorded. */
    public String origin() {
        return originOf(selection);
    }

    static String originOf(Selection selection) {
        return selection.query() == null ? selection.table().toString() : selection.query();
    }

    /** The filter, columns and key, as they are recorded. */
    public String definition() {
        String mapped = columns.stream()
                .map(column -> column.read().name() + " -> " + column.written().name() + " "
                        + column.written().typeName())
                .collect(joining(", "));
        return "columns: " + mapped + "\nkey: " + String.join(", ", key) + "\nwhere: "
                + Objects.requireNonNullElse(selection.filter(), "");
    }
}
