package dev.millrace.engine.stream;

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
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.source.ScanRequest;
import dev.millrace.sdk.source.Selection;
import dev.millrace.sdk.source.Source;
import dev.millrace.sdk.target.Target;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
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
        Set<Selection> selected,
        List<TablePlan> plans,
        Map<TableName, String> shapes,
        List<TableReport> refused,
        Roll roll) {
    /** Plans the tables, and notes all that stands in the way of following them. It changes nothing.
     *
     * @param running whether the flow goes on from its position, so that a table's problems need not stop the others
     */
    public static Survey of(
            Flow flow,
            Connectors connectors,
            Supplier<Target> target,
            Supplier<Capture> capture,
            Consumer<String> notices,
            boolean running,
            Problems problems) {
        if (flow.pick().query() != null) {
            throw new UsageException(
                    "--changes follows tables, not --query. Use --table with --where and --columns, or --cursor.");
        }
        try (Opener opener = new Opener(connectors, notices)) {
            Source source = opener.source(flow.source());
            if (!target.get().traits().matchesRows()) {
                throw new UsageException("--changes needs a database as the target: " + flow.target()
                        + " cannot find a row by its key. Leave --changes out to write it whole.");
            }
            Planner planner = new Planner(flow, connectors.nameOf(flow), source, target.get(), true, notices);
            Map<Selection, TableName> names = planner.select();
            Set<Selection> selected = names.keySet();
            Map<TableName, String> shapes =
                    capture.get().shapes(selected.stream().map(Selection::table).toList());
            Roll roll = Roll.read(target.get(), connectors.nameOf(flow));
            Map<TableName, Membership> members = running ? roll.members() : Map.of();
            if (!members.values().stream()
                    .map(Membership::shape)
                    .collect(Collectors.toSet())
                    .containsAll(shapes.values())) {
                opener.resetMetadata(flow.source());
            }
            boolean strict = flow.rules().schemaChanges() == Rules.SchemaChanges.FAIL;
            Predicate<Selection> steady = selection -> Optional.ofNullable(members.get(names.get(selection)))
                    .filter(member -> strict || member.shape().equals(shapes.get(selection.table())))
                    .isPresent();
            Vetting.Admission admission =
                    new Vetting(flow, planner, source, capture.get()).admit(names, steady, problems);
            return new Survey(selected, admission.plans(), shapes, admission.refused(), roll);
        }
    }

    /** Tables as a capture is told of them. */
    public static List<Tracked> tracked(List<TablePlan> plans) {
        return plans.stream()
                .map(plan -> new Tracked(
                        plan.source(), new ScanRequest(plan.selection(), plan.readColumns()), plan.sourceKey()))
                .toList();
    }

    /** The same without the plans for some of the target's tables. */
    Survey without(Set<TableName> tables) {
        return new Survey(
                selected,
                plans.stream().filter(plan -> !tables.contains(plan.name())).toList(),
                shapes,
                refused,
                roll);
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
