package dev.millrace.sql.mysql.binlog;

import static java.util.stream.Collectors.toSet;

import dev.millrace.sdk.schema.TableName;
import dev.millrace.sql.mysql.binlog.event.Event;
import dev.millrace.sql.mysql.binlog.event.RowImages;
import dev.millrace.sql.mysql.binlog.event.TableMap;
import dev.millrace.sql.mysql.catalog.Cascade;
import dev.millrace.sql.mysql.catalog.Server;
import dev.millrace.sql.mysql.catalog.TableShape;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table whose deletes or new keys cascade to tracked tables, which the binlog does not show.
 *
 * @param onDelete the tables that deleting a row can change
 * @param onUpdate those that a change to each of some columns can
 */
record Parent(TableName name, Set<TableName> onDelete, Map<String, Set<TableName>> onUpdate) {

    /** Every table that the cascades can start from, in order to reach a tracked one. */
    static List<Parent> all(Set<Cascade> cascades, Set<TableName> tracked) {
        return cascades.stream()
                .map(Cascade::parent)
                .distinct()
                .map(table -> {
                    Map<String, Set<TableName>> onUpdate = new HashMap<>();
                    cascades.stream()
                            .filter(cascade -> cascade.parent().equals(table))
                            .flatMap(cascade -> cascade.parentColumns().stream())
                            .forEach(column ->
                                    onUpdate.put(column, reached(cascades, new Cause(table, column), tracked)));
                    onUpdate.values().removeIf(Set::isEmpty);
                    return new Parent(table, reached(cascades, new Cause(table, null), tracked), onUpdate);
                })
                .toList();
    }

    /** A change to a column, or else a delete. */
    private record Cause(TableName table, @Nullable String column) {}

    private static Set<TableName> reached(Set<Cascade> cascades, Cause first, Set<TableName> tracked) {
        Set<Cause> results = new HashSet<>();
        Deque<Cause> waiting = new ArrayDeque<>(List.of(first));
        while (!waiting.isEmpty()) {
            Cause cause = waiting.pop();
            cascades.stream()
                    .filter(cascade -> cascade.parent().equals(cause.table()))
                    .flatMap(cascade -> results(cascade, cause.column()))
                    .filter(results::add)
                    .forEach(waiting::add);
        }
        return results.stream().map(Cause::table).filter(tracked::contains).collect(toSet());
    }

    private static Stream<Cause> results(Cascade cascade, @Nullable String column) {
        Cascade.Action action = column == null
                ? cascade.onDelete()
                : cascade.parentColumns().stream().anyMatch(column::equalsIgnoreCase)
                        ? cascade.onUpdate()
                        : Cascade.Action.NONE;
        if (action == Cascade.Action.CASCADE && column == null) {
            return Stream.of(new Cause(cascade.child(), null));
        }
        return action == Cascade.Action.NONE
                ? Stream.of()
                : cascade.childColumns().stream().map(own -> new Cause(cascade.child(), own));
    }

    /** All the tables that it can change. */
    Set<TableName> dependents() {
        Set<TableName> all = new HashSet<>(onDelete);
        onUpdate.values().forEach(all::addAll);
        return all;
    }

    /**
     * Makes what tells which tables each event may have changed, for rows that are logged like this.
     *
     * @param shape null if the user may not see the table, so that any update may be of a key
     */
    Function<Event, Set<TableName>> watch(Server server, @Nullable TableShape shape, List<TableMap.Slot> slots) {
        RowImages rows = new RowImages(slots);
        Set<TableName> all = onUpdate.values().stream().flatMap(Set::stream).collect(toSet());
        int[] keys = onUpdate.keySet().stream()
                .mapToInt(column -> shape == null ? -1 : shape.indexOf(column))
                .toArray();
        boolean readable = shape != null
                && TableFeed.fits(server, shape, slots)
                && IntStream.of(keys).allMatch(place -> place >= 0 && place < slots.size());
        return event -> {
            if (event.kind() == Event.Kind.INSERT || !RowImages.cascades(event)) {
                return Set.of();
            }
            if (event.kind() == Event.Kind.DELETE) {
                return onDelete;
            }
            if (all.isEmpty() || !readable || rows.open(event) != null) {
                return all;
            }
            while (rows.next()) {
                if (rows.changes(keys)) {
                    return all;
                }
            }
            return Set.of();
        };
    }
}
