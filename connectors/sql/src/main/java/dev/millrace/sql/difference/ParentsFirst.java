package dev.millrace.sql.difference;

import dev.millrace.sdk.schema.TableName;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Orders tables for writing, as far as their foreign keys make no cycle. */
public final class ParentsFirst {
    private final Set<TableName> among;
    private final Function<TableName, Stream<TableName>> children;
    private final Set<TableName> seen = new HashSet<>();
    private final Deque<TableName> order = new ArrayDeque<>();
    private boolean cyclic;

    /** Children that are not among the tables are left out. */
    public ParentsFirst(Set<TableName> tables, Function<TableName, Stream<TableName>> children) {
        among = tables;
        this.children = children;
        tables.forEach(this::visit);
    }

    public Deque<TableName> order() {
        return order;
    }

    public boolean isCyclic() {
        return cyclic;
    }

    private void visit(TableName table) {
        if (seen.add(table)) {
            children.apply(table).filter(among::contains).forEach(this::visit);
            order.push(table);
        } else {
            cyclic |= order.stream().noneMatch(table::equals);
        }
    }
}
