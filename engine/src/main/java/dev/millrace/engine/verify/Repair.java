package dev.millrace.engine.verify;

import dev.millrace.engine.flow.Flow;
import dev.millrace.engine.flow.Rules;
import dev.millrace.engine.flow.Upkeep;
import dev.millrace.engine.move.Control;
import dev.millrace.engine.open.Opener;
import dev.millrace.engine.run.Progress;
import dev.millrace.engine.run.Report;
import dev.millrace.engine.run.Sync;
import dev.millrace.engine.run.TableReport;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.source.Selection;
import dev.millrace.sdk.state.Counts;
import dev.millrace.sdk.state.Deletes;
import dev.millrace.sdk.state.Mode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Syncs the tables that differ, each in its own mode. A mirror or a merge writes only the difference by itself. */
final class Repair {
    private final Job job;
    private volatile @Nullable Sync running;

    Repair(Job job) {
        this.job = job;
    }

    Report run(List<Verdict> verdicts) {
        Map<List<Object>, List<Verdict.Compared>> alike = new LinkedHashMap<>();
        for (Verdict verdict : verdicts) {
            if (verdict instanceof Verdict.Compared compared && isRepairable(compared)) {
                alike.computeIfAbsent(List.of(compared.mode(), compared.deletes()), first -> new ArrayList<>())
                        .add(compared);
            }
        }
        return Report.join(alike.values().stream().map(this::sync).toList());
    }

    /** Empty unless a sync is under way. */
    Optional<Progress> progress() {
        return Optional.ofNullable(running).map(Sync::progress);
    }

    private boolean isRepairable(Verdict.Compared table) {
        Differences rows = table.rows();
        if (table.mode() != Mode.APPEND) {
            // Rejected rows alone would only be rejected again.
            return !table.exists()
                    || !table.missingColumns().isEmpty()
                    || rows.flaws().keySet().stream().anyMatch(flaw -> flaw != Flaw.REJECTED);
        }
        if (!table.missingColumns().isEmpty()) {
            job.notices()
                    .accept("Table " + table.name()
                            + " is left alone, because an append cannot fill a new column in the rows"
                            + " that it has. Repair it with --mode merge or --mode mirror.");
            return false;
        }
        if (rows.count(Flaw.DIFFERING) > 0) {
            job.notices()
                    .accept("An append never changes a row, so the differing rows of " + table.name()
                            + " stay. Repair them with --mode merge.");
        }
        return !table.exists() || rows.count(Flaw.MISSING) > 0;
    }

    private Report sync(List<Verdict.Compared> tables) {
        Mode mode = tables.get(0).mode();
        Upkeep upkeep = job.flow().upkeep();
        Deletes deletes = mode == Mode.MIRROR ? tables.get(0).deletes() : Deletes.HARD;
        Set<Selection> selections = tables.stream().map(Verdict::selection).collect(Collectors.toSet());
        try (MissingRows missing = new MissingRows(job, selections)) {
            Sync sync = new Sync(
                    flowIn(mode).with(new Upkeep(upkeep.cursor(), upkeep.mechanism(), deletes, false)),
                    job.connectors(),
                    job.notices(),
                    mode == Mode.APPEND ? missing : selections::contains);
            running = sync;
            try (Control.Registration stop = job.control().onCancel(sync::cancel)) {
                return sync.run();
            }
        } catch (MillraceException refusal) {
            return new Report(
                    tables.stream()
                            .map(table -> new TableReport(table.name(), Counts.NONE, List.of(), refusal))
                            .toList(),
                    Duration.ZERO);
        } finally {
            running = null;
        }
    }

    private Flow flowIn(Mode mode) {
        Rules rules = job.flow().rules();
        // A mirror that nobody named must still prove that the rows are its own.
        Mode named = mode == Mode.MIRROR ? rules.mode() : mode;
        try (Opener opener = new Opener(job.connectors(), job.notices())) {
            // For a file, the key only served to pair rows.
            boolean takesKey = rules.key().isEmpty()
                    || opener.target(job.flow().target(), job.flow().state())
                            .traits()
                            .matchesRows();
            return job.flow()
                    .with(new Rules(
                            named,
                            takesKey ? rules.key() : List.of(),
                            rules.maxRejects(),
                            rules.schemaChanges(),
                            rules.allowMassDelete()));
        }
    }
}
