package dev.millrace.engine.stream;

import static java.util.stream.Collectors.joining;

import dev.millrace.engine.flow.Flow;
import dev.millrace.engine.flow.Rules;
import dev.millrace.engine.open.Connectors;
import dev.millrace.engine.open.Opener;
import dev.millrace.engine.plan.Planner;
import dev.millrace.engine.plan.Problems;
import dev.millrace.engine.plan.TablePlan;
import dev.millrace.engine.run.TableReport;
import dev.millrace.sdk.change.Capture;
import dev.millrace.sdk.change.Tracked;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.source.ScanRequest;
import dev.millrace.sdk.source.Selection;
import dev.millrace.sdk.source.Source;
import dev.millrace.sdk.state.Counts;
import dev.millrace.sdk.state.Mode;
import dev.millrace.sdk.state.TableState;
import dev.millrace.sdk.target.Target;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * A flow's tables as they are now.
 *
 * @param selected what the flow reads, with any tables that have no columns
 * @param shapes by the source's names, from just before the tables were planned
 * @param refused tables that are new to a running flow, or have changed, and cannot be followed. They have no plan, and do not stop the others.
 */
public record Survey(
        Set<Selection> selected, List<TablePlan> plans, Map<TableName, String> shapes, List<TableReport> refused) {
    /** Plans the tables, and notes all that stands in the way of following them. It changes nothing. */
    public static Survey of(
            Flow flow,
            Connectors connectors,
            Supplier<Target> target,
            Supplier<Capture> capture,
            Consumer<String> notices,
            Problems problems) {
        if (flow.pick().query() != null) {
            throw new UsageException(
                    "--changes follows tables, not --query. Use --table with --where and --columns, or --cursor.");
        }
        try (Opener opener = new Opener(connectors, notices)) {
            Source source = opener.source(flow.source());
            if (!target.get().traits().modes().contains(Mode.MERGE)) {
                throw new UsageException("--changes needs a database as the target: " + flow.target()
                        + " cannot find a row by its key. Leave --changes out to write it whole.");
            }
            Planner planner = new Planner(flow, connectors.nameOf(flow), source, target.get(), true, notices);
            Map<Selection, TableName> names = planner.select();
            Set<Selection> selected = names.keySet();
            Map<TableName, String> shapes =
                    capture.get().shapes(selected.stream().map(Selection::table).toList());
            if (!shapesOfMembers(target.get(), connectors.nameOf(flow)).containsAll(shapes.values())) {
                opener.resetMetadata(flow.source());
            }
            Vetting vetting = new Vetting(flow, planner, source, capture.get());
            Problems found = new Problems();
            List<TablePlan> plans = vetting.plan(selected, found);
            Set<Selection> steady =
                    found.all().isEmpty() ? Set.of() : steady(flow, connectors, target.get(), names, shapes);
            Problems own = new Problems();
            if (steady.isEmpty()
                    || steady.equals(selected)
                    || (vetting.plan(steady, own).isEmpty() || !own.all().isEmpty())) {
                found.all().forEach(problems::add);
                return new Survey(selected, plans, shapes, List.of());
            }
            Set<Selection> admitted = new HashSet<>(steady);
            List<TableReport> refused = new ArrayList<>();
            names.forEach((selection, name) -> {
                Problems its = new Problems();
                if (admitted.add(selection)) {
                    vetting.plan(admitted, its);
                }
                if (!its.all().isEmpty()) {
                    admitted.remove(selection);
                    refused.add(new TableReport(
                            name,
                            Counts.NONE,
                            List.of(),
                            new MillraceException(its.all().stream()
                                    .map(MillraceException::getMessage)
                                    .collect(joining("\n")))));
                }
            });
            return new Survey(selected, vetting.plan(admitted, problems), shapes, refused);
        }
    }

    /** The tables that a running flow has in step and that have not changed, so that the others' problems need not stop it. */
    private static Set<Selection> steady(
            Flow flow,
            Connectors connectors,
            Target target,
            Map<Selection, TableName> names,
            Map<TableName, String> shapes) {
        Map<TableName, TableState> states = Register.states(target, connectors.nameOf(flow));
        boolean strict = flow.rules().schemaChanges() == Rules.SchemaChanges.FAIL;
        return names.keySet().stream()
                .filter(selection -> !flow.upkeep().fullRefresh()
                        && Optional.ofNullable(states.get(names.get(selection)))
                                .flatMap(state -> Membership.of(state.published()))
                                .filter(member -> strict || member.shape().equals(shapes.get(selection.table())))
                                .isPresent())
                .collect(Collectors.toSet());
    }

    private static Set<String> shapesOfMembers(Target target, String flow) {
        return Register.states(target, flow).values().stream()
                .flatMap(state -> Membership.of(state.published()).stream())
                .map(Membership::shape)
                .collect(Collectors.toSet());
    }

    /** Tables as a capture is told of them. */
    public static List<Tracked> tracked(List<TablePlan> plans) {
        return plans.stream()
                .map(plan -> new Tracked(
                        plan.source(),
                        new ScanRequest(plan.selection(), plan.readColumns()),
                        plan.key().stream()
                                .map(name -> plan.readColumns()
                                        .get(plan.table().columnNames().indexOf(name))
                                        .name())
                                .toList()))
                .toList();
    }

    /** The same without the plans for some of the target's tables. */
    Survey without(Set<TableName> tables) {
        return new Survey(
                selected,
                plans.stream().filter(plan -> !tables.contains(plan.name())).toList(),
                shapes,
                refused);
    }

    public String shape(TablePlan plan) {
        return shapes.getOrDefault(plan.source().name(), "");
    }

    /** Whether some of the tables still have the shapes that they were planned with. */
    public boolean holdsFor(List<TablePlan> some, Capture capture) {
        Map<TableName, String> now =
                capture.shapes(some.stream().map(plan -> plan.source().name()).toList());
        return some.stream()
                .allMatch(plan ->
                        shape(plan).equals(now.getOrDefault(plan.source().name(), "")));
    }
}
