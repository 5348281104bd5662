package dev.millrace.engine.carry;

import dev.millrace.engine.flow.Mapping;
import dev.millrace.engine.plan.TablePlan;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.source.Source;
import dev.millrace.sdk.structure.Catalog;
import dev.millrace.sdk.structure.Caveat;
import dev.millrace.sdk.structure.Structure;
import dev.millrace.sdk.target.StructureRules;
import dev.millrace.sdk.target.Target;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The structure of the tables that a run creates. Once made, threads may share it. */
public final class Carrier {
    private final Map<TableName, Structure> structures = new HashMap<>();
    private final List<Caveat> others = new ArrayList<>();
    private final LinkTypes linkTypes = new LinkTypes();

    /** Reads the source's catalogue, but only if some table is new. */
    public Carrier(List<TablePlan> plans, Source source, Target target, Mapping mapping) {
        List<TablePlan> fresh = plans.stream()
                .filter(plan -> plan.existing() == null && plan.selection().query() == null)
                .toList();
        StructureRules rules = fresh.isEmpty() || source.traits().fileLike()
                ? null
                : target.structureRules().orElse(null);
        if (rules == null) {
            return;
        }
        Catalog catalog =
                source.catalog(fresh.stream().map(plan -> plan.source().name()).collect(Collectors.toSet()));
        Map<TableName, TablePlan> bySource = new HashMap<>();
        plans.forEach(plan -> bySource.put(plan.source().name(), plan));
        Names names = new Names(
                target.traits(), rules, mapping, plans, catalog.tables().values());
        boolean sameSystem = source.traits().system().equals(target.traits().system());
        for (TablePlan plan : fresh) {
            Structure original = catalog.tables().get(plan.source().name());
            if (original != null) {
                structures.put(
                        plan.name(), new Translation(plan, bySource, names, target.traits(), sameSystem).of(original));
            }
        }
        Set<String> copied = bySource.keySet().stream().map(TableName::toString).collect(Collectors.toSet());
        catalog.others().stream()
                .filter(other -> !copied.contains(other.name()))
                .forEach(others::add);
        if (rules.linksNeedOneType()) {
            linkTypes.align(plans, structures);
        }
    }

    /** A table's structure under the target's names, with what was lost on the way among its caveats. */
    public Structure structure(TablePlan plan) {
        return plan.existing() == null ? structures.getOrDefault(plan.name(), Structure.NONE) : Structure.NONE;
    }

    /** What the source holds besides tables. */
    public List<Caveat> others() {
        return others;
    }

    /** A plan whose columns have the source's NOT NULL, and the types that their foreign keys need. */
    public TablePlan shape(TablePlan plan) {
        if (plan.existing() != null || !structures.containsKey(plan.name())) {
            return plan;
        }
        return plan.with(plan.columns().stream()
                .map(column -> {
                    Column written = column.written();
                    Column shaped = new Column(
                            written.name(),
                            linkTypes.of(plan.name(), written),
                            written.typing(),
                            // Nothing generates the value any more, so an INSERT must be able to leave it out.
                            column.read().nullable() || column.read().generated(),
                            false,
                            written.nativeType());
                    return column.to(shaped);
                })
                .toList());
    }
}
