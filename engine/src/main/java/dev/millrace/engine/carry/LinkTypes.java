package dev.millrace.engine.carry;

import static java.util.Objects.requireNonNull;

import dev.millrace.engine.plan.ColumnPlan;
import dev.millrace.engine.plan.TablePlan;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.structure.ForeignKey;
import dev.millrace.sdk.structure.Structure;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Gives the narrower side of each foreign key between numbers the type of the wider. */
final class LinkTypes {
    private final Map<List<Object>, DataType> widened = new HashMap<>();

    /** The type that a new table's column gets. */
    DataType of(TableName table, Column column) {
        DataType wider = widened.get(List.of(table, column.name()));
        return wider != null && wider.holds(column.type()) ? wider : column.type();
    }

    void align(List<TablePlan> plans, Map<TableName, Structure> structures) {
        Map<TableName, TablePlan> byName = plans.stream().collect(Collectors.toMap(TablePlan::name, plan -> plan));
        // A column that widens may be one side of another key.
        for (boolean changed = true; changed; ) {
            changed = false;
            for (TablePlan child : plans) {
                for (ForeignKey key :
                        structures.getOrDefault(child.name(), Structure.NONE).foreignKeys()) {
                    TablePlan parent = requireNonNull(byName.get(key.parent()));
                    for (int part = 0; part < key.columns().size(); part++) {
                        ColumnPlan from = column(child, key.columns().get(part));
                        ColumnPlan to = column(parent, key.parentColumns().get(part));
                        changed |= widen(child, from, of(parent.name(), to.written()));
                        changed |= widen(parent, to, of(child.name(), from.written()));
                    }
                }
            }
        }
    }

    /** Leaves alone a type that the user or the target's own kind of database chose. */
    private boolean widen(TablePlan plan, ColumnPlan column, DataType other) {
        Column written = column.written();
        DataType type = of(plan.name(), written);
        boolean free = plan.existing() == null
                && written.nativeType() == null
                && plan.original(column).type().equals(written.type());
        boolean narrower =
                (other.kind().isInteger() || other.kind() == Kind.DECIMAL) && other.holds(type) && !type.holds(other);
        if (free && narrower) {
            widened.put(List.of(plan.name(), written.name()), other);
        }
        return free && narrower;
    }

    private static ColumnPlan column(TablePlan plan, String name) {
        return plan.columns().stream()
                .filter(column -> column.written().name().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
