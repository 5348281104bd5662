package dev.millrace.engine.stream;

import dev.millrace.engine.flow.Flow;
import dev.millrace.engine.plan.Planner;
import dev.millrace.engine.plan.Problems;
import dev.millrace.engine.plan.TablePlan;
import dev.millrace.sdk.change.Capture;
import dev.millrace.sdk.change.Mechanism;
import dev.millrace.sdk.change.Tracked;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.source.Selection;
import dev.millrace.sdk.source.Source;
import dev.millrace.sdk.state.Mode;
import dev.millrace.sdk.structure.Catalog;
import dev.millrace.sdk.structure.Index;
import dev.millrace.sdk.structure.Structure;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Plans some of a flow's tables, and finds what would keep changes from keeping them in step. */
record Vetting(Flow flow, Planner planner, Source source, Capture capture) {
    List<TablePlan> plan(Set<Selection> tables, Problems problems) {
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
        Catalog catalog = doubtful.isEmpty()
                ? Catalog.EMPTY
                : source.catalog(doubtful.stream().map(Tracked::name).collect(Collectors.toSet()));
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
