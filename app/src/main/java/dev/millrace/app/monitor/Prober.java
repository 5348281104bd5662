package dev.millrace.app.monitor;

import dev.millrace.agent.Task;
import dev.millrace.engine.admin.Standing;
import dev.millrace.engine.admin.StoredFlow;
import dev.millrace.engine.flow.Flow;
import dev.millrace.engine.open.Connectors;
import dev.millrace.engine.open.Opener;
import dev.millrace.engine.stream.Bookmark;
import dev.millrace.sdk.change.Backlog;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.state.TableState;
import dev.millrace.sdk.target.Receipts;
import dev.millrace.sdk.target.Target;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Asks targets for their tasks' rejects and receipts, and sources for what they hold back. */
record Prober(Connectors connectors) {
    /** Tasks with an equal one are asked about together. */
    static Object targetOf(Task task) {
        return task.flows().stream()
                .map(flow -> Arrays.asList(flow.target(), flow.state()))
                .toList();
    }

    /** For tasks that have one {@link #targetOf target}. A failure keeps what was found before. */
    Map<String, Findings> probe(List<Task> tasks, Function<String, Findings> before) {
        Map<String, Findings> found = new HashMap<>();
        try (Opener opener = new Opener(connectors, notice -> {})) {
            Map<List<?>, Stored> targets = new HashMap<>();
            for (Task task : tasks) {
                found.put(
                        task.name(),
                        probe(
                                task,
                                flow -> targets.computeIfAbsent(
                                        Arrays.asList(flow.target(), flow.state()),
                                        unseen -> Stored.of(opener.target(flow.target(), flow.state())))));
            }
        } catch (MillraceException failure) {
            for (Task task : tasks) {
                Findings old = before.apply(task.name());
                found.putIfAbsent(task.name(), new Findings(old.tables(), old.backlogs(), old.receipts(), failure));
            }
        }
        return found;
    }

    private Findings probe(Task task, Function<Flow, Stored> targets) {
        Set<TableState> tables = new LinkedHashSet<>();
        List<Backlog> backlogs = new ArrayList<>();
        Receipts receipts = null;
        MillraceException problem = null;
        for (Flow flow : task.flows()) {
            Stored stored = targets.apply(flow);
            StoredFlow own = stored.flows().get(connectors.nameOf(flow));
            if (own == null) {
                continue;
            }
            tables.addAll(own.tables());
            Optional.ofNullable(own.changes()).ifPresent(tables::add);
            receipts = stored.target().receipts(own.name()).orElse(receipts);
            Standing standing = own.bookmark()
                    .filter(bookmark -> bookmark.mechanism() == flow.upkeep().mechanism())
                    .map(bookmark -> ask(bookmark, flow))
                    .orElse(null);
            if (standing != null) {
                Optional.ofNullable(standing.backlog()).ifPresent(backlogs::add);
                problem = problem == null ? standing.problem() : problem;
            }
        }
        return new Findings(List.copyOf(tables), backlogs, receipts, problem);
    }

    private Standing ask(Bookmark bookmark, Flow flow) {
        try (Opener opener = new Opener(connectors, notice -> {})) {
            return Standing.ask(bookmark, opener, flow.source());
        } catch (UsageException mistake) {
            return new Standing(bookmark, null, mistake);
        }
    }

    private record Stored(Target target, Map<String, StoredFlow> flows) {
        static Stored of(Target target) {
            return new Stored(
                    target, StoredFlow.all(target).stream().collect(Collectors.toMap(StoredFlow::name, flow -> flow)));
        }
    }
}
