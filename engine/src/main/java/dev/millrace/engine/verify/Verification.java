package dev.millrace.engine.verify;

import static java.util.Objects.requireNonNull;

import dev.millrace.engine.flow.Flow;
import dev.millrace.engine.flow.Notices;
import dev.millrace.engine.flow.Pace;
import dev.millrace.engine.move.Control;
import dev.millrace.engine.open.Connectors;
import dev.millrace.engine.plan.TablePlan;
import dev.millrace.engine.run.Progress;
import dev.millrace.engine.run.Report;
import dev.millrace.engine.run.TableReport;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.TransientException;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.Futures;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.source.Selection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Compares a flow's two ends. One thread drives it; {@link #cancel} and {@link #progress} may be called from any. */
public final class Verification {
    private final Job job;
    private final Repair repair;

    public Verification(Flow flow, Method method, Connectors connectors, Consumer<String> notices) {
        if (flow.target().endpoint().isStandardStream()) {
            throw new UsageException("Standard output cannot be read back. Name a file or a database as the target.");
        }

        job = new Job(flow, method, connectors, new Notices(notices), new Control(Pace.UNLIMITED), new Gauge());
        repair = new Repair(job);
    }

    /**
     * Compares every table, and writes nothing. A table that fails does not stop the others.
     *
     * @throws MillraceException if it could not start
     * @throws CancellationException if it was cancelled
     */
    public List<Verdict> compare() {
        return compare(selection -> true);
    }

    /** Has a sync set right as much as the flow's mode allows, and says what that did. */
    public Report repair(List<Verdict> verdicts) {
        return repair.run(verdicts);
    }

    /** The verdicts after a repair, with the tables that it published compared again. */
    public List<Verdict> compareAgain(List<Verdict> before, Report repaired) {
        Set<TableName> published = repaired.tables().stream()
                .filter(table -> table.failure() == null)
                .map(TableReport::name)
                .collect(Collectors.toSet());
        Map<Selection, Verdict> verdicts = new LinkedHashMap<>();
        before.forEach(verdict -> verdicts.put(verdict.selection(), verdict));
        Set<Selection> changed = before.stream()
                .filter(verdict -> published.contains(verdict.name()))
                .map(Verdict::selection)
                .collect(Collectors.toSet());
        if (!changed.isEmpty()) {
            compare(changed::contains).forEach(verdict -> verdicts.put(verdict.selection(), verdict));
        }
        return List.copyOf(verdicts.values());
    }

    public void cancel() {
        job.control().cancel();
    }

    public Progress progress() {
        return repair.progress().orElseGet(job.gauge()::progress);
    }

    private List<Verdict> compare(Predicate<Selection> wanted) {
        try (Ends ends = open()) {
            Map<Selection, TableName> names = ends.select();
            List<Selection> selections = names.keySet().stream().filter(wanted).toList();
            job.gauge().expect(selections.size());
            return compare(ends, selections, names);
        } finally {
            // Whatever else went wrong was caused by that.
            job.control().throwIfCancelled();
        }
    }

    private Ends open() {
        job.control().throwIfCancelled();
        return new Ends(job, opener -> opener.source(job.flow().source()));
    }

    /** A failure may spoil the transaction that plans are made in, so the table to blame is found by halves, on new ones. */
    private List<Verdict> compare(Ends ends, List<Selection> selections, Map<Selection, TableName> names) {
        List<TablePlan> plans;
        try {
            plans = ends.plan(selections);
        } catch (UsageException | TransientException general) {
            throw general;
        } catch (MillraceException failure) {
            ends.close();
            if (selections.size() == 1) {
                return List.of(
                        new Verdict.Failed(selections.get(0), requireNonNull(names.get(selections.get(0))), failure));
            }
            int middle = selections.size() / 2;
            List<Verdict> verdicts = new ArrayList<>();
            for (List<Selection> half :
                    List.of(selections.subList(0, middle), selections.subList(middle, selections.size()))) {
                try (Ends fresh = open()) {
                    verdicts.addAll(compare(fresh, half, names));
                }
            }
            return verdicts;
        }
        // Over a slow link, small tables are all waiting, so many go at once when the others are done.
        int lanes = ends.lanes(plans);
        Map<Boolean, List<TablePlan>> bySmall =
                plans.stream().collect(Collectors.partitioningBy(plan -> lanes > job.threads() && ends.isSmall(plan)));
        Map<Selection, Verdict> verdicts =
                new HashMap<>(judge(ends, requireNonNull(bySmall.get(false)), job.threads()));
        if (lanes > job.threads()) {
            ends.widen(lanes);
            verdicts.putAll(judge(ends, requireNonNull(bySmall.get(true)), lanes));
        }
        return plans.stream()
                .map(plan -> requireNonNull(verdicts.get(plan.selection())))
                .toList();
    }

    private Map<Selection, Verdict> judge(Ends ends, List<TablePlan> plans, int atOnce) {
        return plans.stream()
                .collect(Collectors.toMap(
                        TablePlan::selection, Futures.sideBySide(atOnce, plans, plan -> judge(ends, plan))));
    }

    private Verdict judge(Ends ends, TablePlan plan) {
        try {
            job.control().throwIfCancelled();
            return ends.compare(plan);
        } catch (OutOfMemoryError exhausted) {
            String advice =
                    "Out of memory while comparing very large rows. Use fewer --threads, or allow more with JAVA_OPTS=-Xmx2g.";
            return new Verdict.Failed(plan.selection(), plan.name(), new MillraceException(advice, exhausted));
        } catch (RuntimeException failure) {
            return new Verdict.Failed(plan.selection(), plan.name(), failure);
        } finally {
            job.gauge().finish(plan.name());
        }
    }
}
