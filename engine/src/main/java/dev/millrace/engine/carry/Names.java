package dev.millrace.engine.carry;

import dev.millrace.engine.flow.Mapping;
import dev.millrace.engine.plan.TablePlan;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.structure.Structure;
import dev.millrace.sdk.target.StructureRules;
import dev.millrace.sdk.target.Target;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Gives indexes, sequences and constraints names that the target will neither cut short nor confuse. */
final class Names {
    private final Target.Traits traits;
    private final StructureRules rules;
    private final Mapping mapping;
    private final Set<List<Object>> used = new HashSet<>();
    private final Set<String> spokenFor = new HashSet<>();

    Names(
            Target.Traits traits,
            StructureRules rules,
            Mapping mapping,
            List<TablePlan> plans,
            Collection<Structure> structures) {
        this.traits = traits;
        this.rules = rules;
        this.mapping = mapping;
        for (StructureRules.Named kind : rules.shared()) {
            rules.taken().forEach(name -> used.add(slot(kind, name, name.name())));
        }
        if (rules.shared().contains(StructureRules.Named.INDEX)) {
            plans.forEach(plan -> used.add(
                    slot(StructureRules.Named.INDEX, plan.name(), plan.name().name())));
        }
        for (Structure structure : structures) {
            structure.indexes().forEach(index -> spokenFor.add(traits.fold(spell(index.name()))));
            structure.foreignKeys().forEach(key -> spokenFor.add(traits.fold(spell(key.name()))));
        }
    }

    String spell(String name) {
        return mapping.spell(name);
    }

    /** Takes the source's own name if it can, or else one like it. */
    String keep(StructureRules.Named kind, TableName table, String own) {
        if (traits.holds(own) && used.add(slot(kind, table, own))) {
            return own;
        }
        return invent(kind, table, traits.holds(own) ? table.name() + "_" + own : own);
    }

    /** Takes a name like this one, which nothing in the source has either. */
    String invent(StructureRules.Named kind, TableName table, String wanted) {
        for (int attempt = 1; ; attempt++) {
            String name = fit(wanted, attempt == 1 ? "" : "_" + attempt);
            if (!spokenFor.contains(traits.fold(name)) && used.add(slot(kind, table, name))) {
                return name;
            }
        }
    }

    /** Notes that a key's name, which is its index's, is also in use among its table's constraints. */
    void keepFromConstraints(TableName table, String key) {
        if (!rules.shared().contains(StructureRules.Named.FOREIGN_KEY)) {
            used.add(slot(StructureRules.Named.FOREIGN_KEY, table, key));
        }
    }

    private String fit(String stem, String suffix) {
        String start = stem;
        while (!traits.holds(start + suffix)) {
            start = start.substring(0, start.offsetByCodePoints(start.length(), -1));
        }
        return start.stripTrailing() + suffix;
    }

    private List<Object> slot(StructureRules.Named kind, TableName table, String name) {
        return rules.shared().contains(kind)
                ? List.of(kind, table.schema(), traits.fold(name))
                : List.of(kind == StructureRules.Named.INDEX, table, traits.fold(name));
    }
}
