package dev.millrace.engine.stream;

import dev.millrace.engine.flow.Flow;
import dev.millrace.engine.plan.Planner;
import dev.millrace.engine.plan.Problems;
import dev.millrace.engine.plan.TablePlan;
import dev.millrace.engine.run.TableReport;
import dev.millrace.sdk.change.Capture;
import dev.millrace.sdk.change.Mechanism;
import dev.millrace.sdk.change.Tracked;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.source.Selection;
import dev.millrace.sdk.source.Source;
import dev.millrace.sdk.state.Counts;
import dev.millrace.sdk.state.Mode;
import dev.millrace.sdk.structure.Catalog;
import dev.millrace.sdk.structure.Index;
import dev.millrace.sdk.structure.Structure;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Plans a flow's tables, and finds what would keep changes from keeping them in step. */
final class Vetting {
    private final Flow flow;
    private final Planner planner;
    private final Source source;
    private final Capture capture;
    private @Nullable Catalog catalog;

    record Admission(List<TablePlan> plans, List<TableReport> refused) {}

    Vetting(Flow flow, Planner planner, Source source, Capture capture) {
        this.flow = flow;
        this.planner = planner;
        this.source = source;
        this.capture = capture;
    }

    /**
     * Plans all tables, or else the steady ones and as many others as can join them.
     *
     * @param names each table's name in the target
     * @param isSteady says whether a table is in step and has not changed
     */
    Admission admit(Map<Selection, TableName> names, Predicate<Selection> isSteady, Problems problems) {
        Problems found = new Problems();
        List<TablePlan> plans = plan(names.keySet(), found);
        Set<Selection> admitted =
                names.keySet().stream().filter(isSteady).collect(Collectors.toCollection(HashSet::new));
        if (found.all().isEmpty()
                || admitted.isEmpty()
                || admitted.size() == names.size()
                || !objections(admitted).isEmpty()) {
            found.all().forEach(problems::add);
            return new Admission(plans, List.of());
        }
        List<TableReport> refused = new ArrayList<>();
        names.forEach((selection, name) -> {
            // With the others, since two tables may each be fine and still collide.
            String objections = admitted.add(selection) ? objections(admitted) : "";
            if (!objections.isEmpty()) {
                admitted.remove(selection);
                refused.add(new TableReport(name, Counts.NONE, List.of(), new MillraceException(objections)));
            }
        });
        return new Admission(plan(admitted, problems), refused);
    }

    private String objections(Set<Selection> tables) {
        Problems problems = new Problems();
        plan(tables, problems);
        return problems.all().stream().map(MillraceException::getMessage).collect(Collectors.joining("\n"));
    }

    private List<TablePlan> plan(Set<Selection> tables, Problems problems) {
        List<TablePlan> plans = planner.plan(tables::contains, problems);
        for (TablePlan plan : plans) {
            if (plan.key().isEmpty()) {
                problems.add(new UsageException("--changes needs a key, and "
                        + plan.source().name()
                        + (plan.source().key().isEmpty()
                                ? " has none. Give it a primary key, name its columns with --key, or leave it out with --exclude."
                                : " has one that is not being copied. Copy "
                                        + String.join(", ", plan.source().key()) + " too.")));
            }
        }
        List<Tracked> tracked = Survey.tracked(
                plans.stream().filter(plan -> !plan.key().isEmpty()).toList());
        capture.problems(tracked).forEach(problem -> problems.add(new UsageException(problem)));
        if (flow.upkeep().mechanism() == Mechanism.LOG && flow.rules().effectiveMode() == Mode.MIRROR) {
            requireUniqueKeys(tracked, problems);
        }
        return plans;
    }

    /** A log says that a row is gone, and not whether another has its key. */
    private void requireUniqueKeys(List<Tracked> tables, Problems problems) {
        List<Tracked> doubtful = tables.stream()
                .filter(table -> table.table().key().isEmpty()
                        || !table.key().containsAll(table.table().key()))
                .toList();
        // The first plan has all tables, and a source gives its catalogue only once.
        if (catalog == null) {
            catalog = doubtful.isEmpty()
                    ? Catalog.EMPTY
                    : source.catalog(doubtful.stream().map(Tracked::name).collect(Collectors.toSet()));
        }
        for (Tracked table : doubtful) {
            if (catalog.tables().getOrDefault(table.name(), Structure.NONE).indexes().stream()
                    .noneMatch(index -> index.isUnique()
                            && index.sql().isEmpty()
                            && index.parts().stream().map(Index.Part::column).allMatch(table.key()::contains))) {
                problems.add(
                        new UsageException(
                                "Rows of " + table.name() + " are matched by " + String.join(", ", table.key())
                                        + ", which needs a unique index on the source. Create one, or name other columns with --key."));
            }
        }
    }
}
