package dev.millrace.engine.stream;

import dev.millrace.engine.flow.Flow;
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
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A flow's tables as they are now.
 *
 * @param selected what the flow reads, with any tables that have no columns
 * @param shapes by the source's names, from just before the tables were planned
 * @param refused tables that are new to a running flow and cannot be followed. They have no plan, and do not stop the others.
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
                    capture.get().shapes(selected.stream().map(Selection::table).toList());
            if (!shapesOfMembers(target.get(), connectors.nameOf(flow)).containsAll(shapes.values())) {
                opener.resetMetadata(flow.source());
            }
            survey = new Survey(selected, planner.plan(selection -> true, problems), shapes, List.of());
        }
        List<String> obstacles = obstacles(survey.plans, capture.get());
        if (obstacles.isEmpty()) {
            return survey;
        }
        Map<TableName, TableState> states = Register.states(target.get(), connectors.nameOf(flow));
        List<TablePlan> known = survey.plans.stream()
                .filter(plan -> states.containsKey(plan.name()))
                .toList();
        boolean running = !flow.upkeep().fullRefresh() && states.containsKey(Bookmark.place(target.get()));
        if (running && !known.isEmpty() && obstacles(known, capture.get()).isEmpty()) {
            return survey.admitting(known, capture.get());
        }
        obstacles.forEach(obstacle -> problems.add(new UsageException(obstacle)));
        return survey;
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

    private Survey admitting(List<TablePlan> known, Capture capture) {
        List<TablePlan> admitted = new ArrayList<>(known);
        List<TableReport> others = new ArrayList<>();
        for (TablePlan plan :
                plans.stream().filter(each -> !known.contains(each)).toList()) {
            List<String> own =
                    obstacles(Stream.concat(admitted.stream(), Stream.of(plan)).toList(), capture);
            if (own.isEmpty()) {
                admitted.add(plan);
            } else {
                others.add(new TableReport(
                        plan.name(), Counts.NONE, List.of(), new MillraceException(String.join("\n", own))));
            }
        }
        return new Survey(selected, admitted, shapes, others);
    }

    private static List<String> obstacles(List<TablePlan> plans, Capture capture) {
        return Stream.concat(
                        plans.stream()
                                .filter(plan -> plan.key().isEmpty())
                                .map(
                                        plan -> "--changes needs a key, and "
                                                + plan.source().name()
                                                + " has none. Give it a primary key, name its columns with --key, or leave it out with --exclude."),
                        capture
                                .problems(tracked(plans.stream()
                                        .filter(plan -> !plan.key().isEmpty())
                                        .toList()))
                                .stream())
                .toList();
    }
}
