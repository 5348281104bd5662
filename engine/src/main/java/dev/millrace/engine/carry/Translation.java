package dev.millrace.engine.carry;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.millrace.engine.plan.ColumnPlan;
import dev.millrace.engine.plan.Mentions;
import dev.millrace.engine.plan.TablePlan;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.NativeType;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.state.Deletes;
import dev.millrace.sdk.structure.Caveat;
import dev.millrace.sdk.structure.Clause;
import dev.millrace.sdk.structure.Default;
import dev.millrace.sdk.structure.Deferral;
import dev.millrace.sdk.structure.ForeignKey;
import dev.millrace.sdk.structure.Identity;
import dev.millrace.sdk.structure.Index;
import dev.millrace.sdk.structure.Structure;
import dev.millrace.sdk.target.StructureRules;
import dev.millrace.sdk.target.Target;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Puts one table's structure into the target's names, and leaves out what has lost its meaning there. */
final class Translation {
    private static final String FOREIGN = "only the source's kind of database has it";

    private static final String KEPT_ROWS = "softly deleted rows keep their values";

    private final TablePlan plan;
    private final Map<TableName, TablePlan> bySource;
    private final Names names;
    private final Target.Traits traits;
    private final boolean sameSystem;
    private final Map<String, ColumnPlan> columns;
    private final Structure.Builder carried = new Structure.Builder();

    Translation(
            TablePlan plan, Map<TableName, TablePlan> bySource, Names names, Target.Traits traits, boolean sameSystem) {
        this.plan = plan;
        this.bySource = bySource;
        this.names = names;
        this.traits = traits;
        this.sameSystem = sameSystem;
        columns = bySourceName(plan);
    }

    Structure of(Structure original) {
        original.caveats().forEach(carried::add);
        carried.comment(original.comment());
        plan.columns().forEach(column -> carry(column, original));
        carryIndexes(original.indexes());
        original.foreignKeys().forEach(this::carry);
        original.clauses().forEach(this::carry);
        return carried.build();
    }

    private void carry(ColumnPlan column, Structure original) {
        Column source = plan.original(column);
        String name = column.written().name();
        carried.comment(name, original.comments().get(source.name()));
        if (source.generated()) {
            leave("generation rule", name, "the column holds copies of the values");
        }
        NativeType own = source.nativeType();
        if (own != null && source.type().kind() == Kind.NATIVE && !sameSystem) {
            carried.add(Caveat.changed(
                    "type",
                    name,
                    own.declaration() + " becomes " + column.written().typeName()));
        }
        Default value = original.defaults().get(source.name());
        if (value != null) {
            carry(column, value);
        }
        Identity identity = original.identities().get(source.name());
        if (identity != null) {
            String sequence = name(StructureRules.Named.INDEX, "sequence", identity.sequence(), List.of(name), "seq");
            carried.add(name, new Identity(identity.form(), sequence, identity.next(), identity.step()));
        }
    }

    private void carry(ColumnPlan column, Default value) {
        String name = column.written().name();
        Optional<String> obstacle = obstacle(value.sql())
                .or(() -> isRetyped(column) ? Optional.of("its column has another type") : Optional.empty());
        if (obstacle.isEmpty()) {
            carried.add(name, value);
        } else if (value.form() != Default.Form.EXPRESSION) {
            carried.add(name, new Default(value.form(), value.literal(), ""));
        } else {
            leave(
                    "default",
                    name,
                    sameSystem
                            ? obstacle.get()
                            : value.sql().replaceFirst("(?s)^\\((.*)\\)$", "$1") + " has no translation");
        }
    }

    /** The key that rows are matched by is the primary one. If that is not the source's, the source's stays unique. */
    private void carryIndexes(List<Index> indexes) {
        Index primary = indexes.stream()
                .filter(index -> index.role() == Index.Role.PRIMARY_KEY
                        && written(columns, index.columns()).equals(Optional.of(plan.key())))
                .findFirst()
                .orElse(null);
        if (!plan.key().isEmpty()) {
            String name = name(
                    StructureRules.Named.INDEX,
                    "primary key",
                    primary == null ? "" : primary.name(),
                    List.of(),
                    "pkey");
            names.keepFromConstraints(plan.name(), name);
            carried.add(new Index(
                    name,
                    Index.Role.PRIMARY_KEY,
                    plan.key().stream()
                            .map(column -> new Index.Part(column, false))
                            .toList(),
                    primary == null ? Deferral.NONE : primary.deferral(),
                    primary == null || obstacle(primary.sql()).isPresent() ? "" : primary.sql()));
        }
        for (Index index : indexes) {
            if (!index.equals(primary)) {
                carry(index);
            }
        }
    }

    private void carry(Index index) {
        String label = index.name().isEmpty() ? "(" + String.join(", ", index.columns()) + ")" : index.name();
        Optional<String> obstacle = index.sql().isEmpty() ? Optional.empty() : obstacle(index.sql());
        List<String> written = written(columns, index.columns()).orElse(null);
        if (written == null || (written.isEmpty() && obstacle.isPresent())) {
            leave(index.kind(), label, written == null ? "a column of it is left out" : obstacle.orElseThrow());
            return;
        }
        if (obstacle.isPresent()) {
            carried.add(Caveat.changed(
                    index.kind(), label, "takes its columns whole, without its prefix, method or options"));
        }
        if (index.isUnique() && plan.deletes() == Deletes.SOFT && !isMatchedBy(plan, written)) {
            carryWithoutUniqueness(index, label, written);
            return;
        }
        boolean demoted = index.role() == Index.Role.PRIMARY_KEY;
        if (demoted) {
            carried.add(Caveat.changed(index.kind(), label, "becomes a unique key, since --key names another"));
        }
        Index.Role role = demoted ? Index.Role.UNIQUE_KEY : index.role();
        String name =
                name(StructureRules.Named.INDEX, index.kind(), index.name(), written, index.isUnique() ? "key" : "idx");
        if (role == Index.Role.UNIQUE_KEY) {
            names.keepFromConstraints(plan.name(), name);
        }
        carried.add(new Index(
                name, role, parts(index, written), index.deferral(), obstacle.isPresent() ? "" : index.sql()));
    }

    /** A row that is deleted softly keeps its values, which the source may then give to another. */
    private void carryWithoutUniqueness(Index index, String label, List<String> written) {
        if (written.isEmpty()) {
            leave(index.kind(), label, KEPT_ROWS);
            return;
        }
        carried.add(Caveat.changed(index.kind(), label, "becomes a plain index, as " + KEPT_ROWS));
        carried.add(new Index(
                name(StructureRules.Named.INDEX, index.kind(), index.name(), written, "idx"),
                Index.Role.PLAIN,
                parts(index, written)));
    }

    /** Whether these columns include the whole key that a table's rows are matched by, so that no two rows can share them. */
    private static boolean isMatchedBy(TablePlan plan, List<String> written) {
        return !plan.key().isEmpty() && written.containsAll(plan.key());
    }

    private static List<Index.Part> parts(Index index, List<String> written) {
        return IntStream.range(0, written.size())
                .mapToObj(part -> new Index.Part(
                        written.get(part), index.parts().get(part).descending()))
                .toList();
    }

    private void carry(ForeignKey key) {
        String label = key.name().isEmpty() ? "(" + String.join(", ", key.columns()) + ")" : key.name();
        TablePlan parent = bySource.get(key.parent());
        if (parent == null) {
            leave(ForeignKey.KIND, label, "it refers to " + key.parent() + ", which is left out");
            return;
        }
        List<String> from = written(columns, key.columns()).orElse(null);
        List<String> to = written(bySourceName(parent), key.parentColumns()).orElse(null);
        if (from == null || to == null) {
            leave(ForeignKey.KIND, label, "a column of it is left out");
            return;
        }
        if (parent.deletes() == Deletes.SOFT && !isMatchedBy(parent, to)) {
            leave(ForeignKey.KIND, label, "the unique key that it refers to cannot hold, as " + KEPT_ROWS);
            return;
        }
        String name = name(StructureRules.Named.FOREIGN_KEY, ForeignKey.KIND, key.name(), from, "fkey");
        carried.add(new ForeignKey(
                name, from, parent.name(), to, key.onUpdate(), key.onDelete(), key.deferral(), key.matchFull()));
    }

    private void carry(Clause clause) {
        String kind = clause.form().kind();
        if (clause.form() == Clause.Form.EXCLUSION && plan.deletes() == Deletes.SOFT) {
            leave(kind, clause.label(), KEPT_ROWS);
            return;
        }
        if (clause.isConstraint()) {
            obstacle(clause.sql()).ifPresentOrElse(reason -> leave(kind, clause.label(), reason), () -> {
                StructureRules.Named named =
                        clause.form() == Clause.Form.CHECK ? StructureRules.Named.CHECK : StructureRules.Named.INDEX;
                String name = clause.name().isEmpty() ? "" : name(named, kind, clause.name(), List.of(), "");
                carried.add(new Clause(clause.form(), name, clause.sql()));
            });
            return;
        }
        ColumnPlan column = columns.get(clause.name());
        if (column != null && isRetyped(column)) {
            leave(kind, column.written().name(), sameSystem ? "its column has another type" : "");
        } else if (column != null && !clause.sql().isEmpty()) {
            carried.add(new Clause(clause.form(), column.written().name(), clause.sql()));
        }
    }

    /** Why the source's own SQL would not mean the same in the target, if it would not. */
    private Optional<String> obstacle(String sql) {
        if (!sameSystem) {
            return Optional.of(FOREIGN);
        }
        List<String> altered = plan.source().columnNames().stream()
                .filter(name -> {
                    ColumnPlan column = columns.get(name);
                    return column == null
                            || isRetyped(column)
                            || !traits.fold(name)
                                    .equals(traits.fold(column.written().name()));
                })
                .toList();
        return Mentions.in(sql, altered).stream()
                .findFirst()
                .map(name -> "column " + name + " is renamed, retyped or left out");
    }

    private boolean isRetyped(ColumnPlan column) {
        return !column.written().sharesNativeType(plan.original(column));
    }

    /** The target's name for something, made from its columns and a suffix if it has none of its own. */
    private String name(StructureRules.Named named, String kind, String own, List<String> parts, String suffix) {
        if (own.isEmpty()) {
            String stem = parts.stream().map(part -> part + "_").collect(joining());
            return names.invent(named, plan.name(), plan.name().name() + "_" + stem + suffix);
        }
        String wanted = names.spell(own);
        String name = names.keep(named, plan.name(), wanted);
        if (!name.equals(wanted)) {
            carried.add(Caveat.changed(
                    kind,
                    own + " -> " + name,
                    traits.holds(wanted) ? "renamed, as the name is taken" : "renamed, as the name is too long"));
        }
        return name;
    }

    private void leave(String kind, String name, String reason) {
        carried.add(Caveat.notCarried(kind, name, reason));
    }

    private static Map<String, ColumnPlan> bySourceName(TablePlan plan) {
        return plan.columns().stream()
                .collect(Collectors.toMap(column -> column.read().name(), column -> column));
    }

    /** The target's names for some columns, if all are copied. */
    private static Optional<List<String>> written(Map<String, ColumnPlan> columns, List<String> names) {
        return columns.keySet().containsAll(names)
                ? Optional.of(names.stream()
                        .map(name -> requireNonNull(columns.get(name)).written().name())
                        .toList())
                : Optional.empty();
    }
}
