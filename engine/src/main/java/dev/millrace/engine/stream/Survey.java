package dev.millrace.engine.stream;

import static java.util.Objects.requireNonNull;

import dev.millrace.engine.flow.Flow;
import dev.millrace.engine.open.Connectors;
import dev.millrace.engine.open.Opener;
import dev.millrace.engine.plan.Planner;
import dev.millrace.engine.plan.Problems;
import dev.millrace.engine.plan.TablePlan;
import dev.millrace.sdk.change.Capture;
import dev.millrace.sdk.change.Tracked;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.source.ScanRequest;
import dev.millrace.sdk.source.Selection;
import dev.millrace.sdk.source.Source;
import dev.millrace.sdk.state.Mode;
import dev.millrace.sdk.target.Target;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * A flow's tables as they are now.
 *
 * @param selected what the flow reads, with any tables that have no columns
 * @param shapes by the source's names, from just before the tables were planned
 */
public record Survey(Set<Selection> selected, List<TablePlan> plans, Map<TableName, String> shapes) {
    /** Plans the tables, and notes all that stands in the way of following them. It changes nothing. */
    public static Survey of(
            Flow flow,
            Connectors connectors,
            Supplier<Target> target,
            Capture capture,
            Consumer<String> notices,
            Problems problems) {
        if (flow.pick().query() != null) {
            throw new UsageException(
                    "--changes follows tables, not --query. Use --table with --where and --columns, or --cursor.");
        }
        Survey survey;
        try (Opener opener = new Opener(connectors, notices)) {
            Source source = opener.source(flow.source());
            if (!target.get().traits().modes().contains(Mode.MERGE)) {
                throw new UsageException("--changes needs a database as the target: " + flow.target()
                        + " cannot find a row by its key. Leave --changes out to write it whole.");
            }
            Planner planner = new Planner(flow, connectors.nameOf(flow), source, target.get(), true, notices);
            Set<Selection> selected = planner.select().keySet();
            Map<TableName, String> shapes =
                    capture.shapes(selected.stream().map(Selection::table).toList());
            survey = new Survey(selected, planner.plan(selection -> true, problems), shapes);
        }
        Map<Boolean, List<TablePlan>> byKey = survey.plans.stream()
                .collect(Collectors.partitioningBy(plan -> plan.key().isEmpty()));
        requireNonNull(byKey.get(true))
                .forEach(
                        plan -> problems.add(
                                new UsageException(
                                        "--changes needs a key, and "
                                                + plan.source().name()
                                                + " has none. Give it a primary key, name its columns with --key, or leave it out with --exclude.")));
        capture.problems(tracked(requireNonNull(byKey.get(false))))
                .forEach(problem -> problems.add(new UsageException(problem)));
        return survey;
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
