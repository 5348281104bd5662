package dev.millrace.engine.run;

import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.TransientException;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.state.Checkpoint;
import dev.millrace.sdk.state.FencedException;
import dev.millrace.sdk.target.OutOfStepException;
import dev.millrace.sdk.target.Outcome;
import dev.millrace.sdk.target.Publication;
import dev.millrace.sdk.target.ShortcutFailedException;
import dev.millrace.sdk.target.Target;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tables that are published together, or not at all. */
final class Group {
    private final Run run;
    private final Target target;
    private final List<TableLoad> loads;
    private final AtomicInteger unstaged;
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private final Map<TableLoad, Throwable> culprits = new ConcurrentHashMap<>();
    private final CompletableFuture<Void> done = new CompletableFuture<>();

    Group(Run run, Target target, List<TableLoad> loads) {
        this.run = run;
        this.target = target;
        this.loads = loads;
        unstaged = new AtomicInteger(loads.size());
    }

    /** Stages the tables side by side. The future fails only if another attempt could succeed. */
    CompletableFuture<Void> start(ExecutorService workers) {
        for (TableLoad load : loads) {
            workers.execute(() -> {
                unlessFailed(() -> blaming(load, () -> {
                    load.stage();
                    return load.staged();
                }));
                if (unstaged.decrementAndGet() == 0) {
                    unlessFailed(this::publish);
                    conclude();
                }
            });
        }
        return done;
    }

    private void unlessFailed(Runnable step) {
        try {
            if (failure.get() == null) {
                step.run();
            }
        } catch (OutOfMemoryError exhausted) {
            failure.compareAndSet(
                    null,
                    new MillraceException(
                            "Out of memory, probably for a very large row. "
                                    + "Use fewer --threads, or allow more with JAVA_OPTS=-Xmx2g.",
                            exhausted));
        } catch (RuntimeException | Error thrown) {
            failure.compareAndSet(null, thrown);
        }
    }

    /** Does work that concerns one table alone, so that its failure is known to be that table's. */
    private <T> T blaming(TableLoad load, Supplier<T> work) {
        try {
            return work.get();
        } catch (MillraceException thrown) {
            culprits.put(load, thrown);
            throw thrown;
        }
    }

    private void publish() {
        while (true) {
            try {
                commitCarefullyIfNeeded();
                return;
            } catch (OutOfStepException lack) {
                if (!run.narrowing().widen(lack)) {
                    throw lack;
                }
                culprits.clear();
                loads.forEach(TableLoad::stageAgain);
            }
        }
    }

    private void commitCarefullyIfNeeded() {
        try {
            commit();
        } catch (ShortcutFailedException shortcut) {
            loads.forEach(TableLoad::stageCarefully);
            commit();
        }
    }

    private void commit() {
        run.control().throwIfCancelled();
        Companion companion = run.narrowing().companion();
        try (Publication publication =
                target.publish(Stream.concat(loads.stream().map(TableLoad::staged), companion.staged().stream())
                        .toList())) {
            List<Outcome> outcomes = publication.outcomes();
            List<Checkpoint> checkpoints = IntStream.range(0, loads.size())
                    .mapToObj(index ->
                            blaming(loads.get(index), () -> loads.get(index).checkpoint(outcomes.get(index))))
                    .toList();
            List<Checkpoint> all = Stream.concat(
                            checkpoints.stream(),
                            companion.checkpoints(outcomes.subList(loads.size(), outcomes.size())).stream())
                    .toList();
            try {
                run.control().shield(() -> publication.commit(all));
            } finally {
                loads.forEach(TableLoad::noteCaveats);
            }
            IntStream.range(0, loads.size())
                    .forEach(index -> loads.get(index).published(checkpoints.get(index), outcomes.get(index)));
        }
    }

    private void conclude() {
        try {
            Throwable thrown = failure.get();
            Throwable cause =
                    thrown == null ? null : abandon(run.control().isCancelled() ? new CancellationException() : thrown);
            if (cause instanceof TransientException) {
                done.completeExceptionally(cause);
            } else if (cause != null) {
                report(cause);
            }
            done.complete(null);
        } catch (RuntimeException | Error thrown) {
            done.completeExceptionally(thrown);
        }
    }

    /** Gives each table that failed its own failure, and tells the others whom they wait for. */
    private void report(Throwable cause) {
        if (!culprits.containsValue(cause)) {
            loads.forEach(load -> run.finish(TableReport.failed(load.name(), cause)));
            return;
        }
        String message = loads.stream()
                .filter(culprits::containsKey)
                .map(load -> load.name().toString())
                .collect(joining(", ", "The tables that foreign keys link to ", " were not published either."));
        Throwable linked =
                cause instanceof UsageException ? new UsageException(message) : new MillraceException(message);
        loads.forEach(load -> run.finish(TableReport.failed(load.name(), culprits.getOrDefault(load, linked))));
    }

    /** Returns the real cause. A newer run takes the staged rows away, and whatever that broke is only a symptom. */
    private Throwable abandon(Throwable symptom) {
        Throwable cause = symptom;
        for (TableLoad load : loads) {
            try {
                load.abandon(symptom instanceof TransientException || symptom instanceof CancellationException);
            } catch (FencedException overtaken) {
                cause = overtaken;
            }
        }
        return cause;
    }
}
