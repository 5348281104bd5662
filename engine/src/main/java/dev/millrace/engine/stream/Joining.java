package dev.millrace.engine.stream;

import dev.millrace.engine.plan.TablePlan;
import dev.millrace.engine.run.Companion;
import dev.millrace.engine.run.Narrowing;
import dev.millrace.engine.run.Report;
import dev.millrace.engine.run.Sync;
import dev.millrace.engine.stream.apply.Applier;
import dev.millrace.engine.stream.gather.Segment;
import dev.millrace.sdk.change.Goal;
import dev.millrace.sdk.change.Mechanism;
import dev.millrace.sdk.error.TransientException;
import dev.millrace.sdk.internal.Futures;
import dev.millrace.sdk.source.Selection;
import dev.millrace.sdk.source.Source;
import dev.millrace.sdk.state.Checkpoint;
import dev.millrace.sdk.state.FencedException;
import dev.millrace.sdk.target.OutOfStepException;
import dev.millrace.sdk.target.Outcome;
import dev.millrace.sdk.target.Staged;
import dev.millrace.sdk.target.Target;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Loads tables from a snapshot, so that they join those which are in step. With a log, the others are brought to exactly
 * the snapshot's position: beforehand if the tables are new, and otherwise in the same commit, since readers of the
 * target must never see a part of a transaction. A table that is
 * outdated is among the others too, so that it has all its changes before its load.
 */
final class Joining implements Narrowing, Companion {
    private final StreamRun run;
    private final Register register;
    private final Survey survey;
    private final Relay others;
    private final List<TablePlan> tables;
    private final boolean together;
    private @Nullable Applier applier;
    private Segment.Mark mark;
    private boolean begun;
    private @Nullable RuntimeException setback;

    Joining(Relay others, List<TablePlan> tables) {
        this.others = others;
        survey = others.survey();
        this.tables = tables;
        run = others.run();
        register = others.register();
        mark = register.mark();
        together = run.mechanism() == Mechanism.LOG
                && Collections.disjoint(tables, others.tables())
                && tables.stream()
                        .anyMatch(plan ->
                                !plan.startsEmpty() || (plan.existing() != null && register.last(plan.name()) != null));
    }

    /** Throws unless the tables have joined, or only new ones have failed, without which the others can go on. */
    void run() {
        Report report = run.load(new Sync(run.flow(), run.connectors(), run::notice, this));
        List<Throwable> failures = report.failures();
        Throwable shared = setback != null
                ? setback
                : failures.stream().filter(Joining::concernsTheFlow).findFirst().orElse(null);
        Throwable stopper = shared == null && together && !failures.isEmpty() ? failures.get(0) : shared;
        run.loaded(new Report(
                report.tables().stream()
                        .filter(table -> table.failure() == null || shared == null)
                        .toList(),
                report.caveats(),
                report.duration()));
        if (applier != null) {
            if (failures.isEmpty()) {
                run.committed(applier.committed());
            }
            applier.close();
        }
        if (stopper != null) {
            throw Futures.unchecked(stopper);
        }
        if (!mark.equals(register.mark())) {
            others.capture().acknowledge(mark.position());
        }
    }

    @Override
    public boolean includes(Selection selection) {
        return tables.stream().anyMatch(plan -> plan.selection().equals(selection));
    }

    @Override
    public void claimed(Source source, Target target, List<TablePlan> plans) {
        try {
            // The tables that an earlier attempt has published are at another position by now.
            if (begun) {
                throw new StartOver("The snapshot was lost");
            }
            begun = true;
            Optional<String> frozen = others.capture().freeze(source);
            if (!survey.holdsFor(tables, others.capture())) {
                throw new StartOver("The definitions of the source's tables keep changing");
            }
            frozen.ifPresent(position -> catchUp(position, target));
        } catch (RuntimeException failure) {
            // A load would only try again with the same capture.
            setback = failure;
            throw failure instanceof TransientException ? new StartOver(String.valueOf(failure.getMessage())) : failure;
        }
    }

    @Override
    public Optional<String> position(TablePlan plan) {
        return Optional.of(register.position(plan));
    }

    @Override
    public boolean hasHadChanges(TablePlan plan) {
        return others.tables().stream().anyMatch(other -> other.name().equals(plan.name()));
    }

    @Override
    public Companion companion() {
        return this;
    }

    @Override
    public boolean bindsTables() {
        return together;
    }

    @Override
    public List<Staged> staged() {
        return applier == null ? List.of() : applier.staged();
    }

    @Override
    public List<Checkpoint> checkpoints(List<Outcome> outcomes) {
        return Stream.concat(
                        applier == null ? Stream.of() : applier.checkpoints(outcomes).stream(),
                        Stream.of(register.checkpoint(mark)))
                .toList();
    }

    private void catchUp(String position, Target target) {
        if (others.tables().isEmpty()) {
            register.advance(new Segment.Mark(position, Instant.now()));
            others.capture().acknowledge(position);
        } else if (together) {
            applier = others.applier(target);
            mark = others.stage(position, applier);
            return;
        } else {
            others.deliver(new Goal.Position(position), target, () -> {});
        }
        mark = register.mark();
    }

    private static boolean concernsTheFlow(Throwable failure) {
        return failure instanceof TransientException
                || failure instanceof StartOver
                || failure instanceof FencedException
                || failure instanceof OutOfStepException
                || failure instanceof CancellationException;
    }
}
