package dev.millrace.engine.plan;

import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.target.Target;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Lets go of a NOT NULL that was carried over from the source, once the source has dropped it or its column. */
final class Relaxation {
    private Relaxation() {}

    /** The plan for a table that Millrace made, with what must allow NULL so that the source's rows still fit. */
    static TablePlan of(TablePlan plan, Ownership ownership, Target target) {
        Table existing = ownership.existing().table();
        Set<String> carried = ownership.requiredBySource();
        Set<String> required = existing.columns().stream()
                .filter(column -> !column.nullable() && !column.generated())
                .map(Column::name)
                .filter(name -> !plan.key().contains(name) && !existing.key().contains(name))
                .collect(Collectors.toCollection(HashSet::new));
        Set<String> relaxed = new TreeSet<>();
        List<ColumnPlan> columns = new ArrayList<>();
        for (ColumnPlan column : plan.columns()) {
            Column written = column.written();
            if (required.remove(written.name()) && column.read().nullable() && carried.contains(written.name())) {
                relaxed.add(written.name());
                columns.add(column.to(new Column(
                        written.name(), written.type(), written.typing(), true, false, written.nativeType())));
            } else {
                columns.add(column);
            }
        }
        // Of the columns that have no source, one with a default holds up no row, and may be the user's own.
        if (!required.isEmpty()) {
            target.demandedColumns(plan.name()).stream()
                    .filter(required::contains)
                    .forEach(relaxed::add);
        }
        return new TablePlan(
                plan.selection(),
                plan.origin(),
                plan.source(),
                plan.name(),
                columns,
                plan.key(),
                plan.existing(),
                plan.created(),
                relaxed,
                plan.deletes());
    }
}
