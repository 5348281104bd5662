package dev.millrace.engine.run;

import dev.millrace.engine.move.Pipeline;
import dev.millrace.engine.plan.LinkedTables;
import dev.millrace.engine.plan.Planner;
import dev.millrace.engine.plan.TablePlan;
import dev.millrace.sdk.error.TransientException;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.source.Source;
import dev.millrace.sdk.target.Load;
import dev.millrace.sdk.target.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;

/** One pass over a run's unfinished tables, on one snapshot of the source. */
final class Attempt {
    private final Run run;
    private final Source source;
    private final Target target;
    private final Planner planner;
    private final int threads;
    private final Semaphore idleThreads;

    Attempt(Run run, Source source, Target target) {
        this.run = run;
        this.source = source;
        this.target = target;
        planner = new Planner(run.flow(), run.flowName(), source, target, run::notice);
        threads = run.flow().pace().threads();
        idleThreads = new Semaphore(threads, true);
    }

    /** Loads and publishes all that it can, and throws {@link TransientException} if another attempt could do more. */
    void run() {
        List<TablePlan> plans = planner.plan();
        plans.forEach(this::refuseSelfCopy);
        int tablesAtOnce = Math.min(
                threads, Math.min(source.traits().readers(), target.traits().writers()));
        ExecutorService workers =
                Executors.newFixedThreadPool(tablesAtOnce, task -> new Thread(task, "millrace-table"));
        try {
            List<CompletableFuture<Void>> groups = new ArrayList<>();
            for (List<TablePlan> linked : LinkedTables.group(run.unfinished(plans))) {
                List<TableLoad> loads = linked.stream()
                        .map(plan -> new TableLoad(this, plan, linked.size() > 1))
                        .toList();
                groups.add(new Group(run, target, loads).start(workers));
            }
            join(CompletableFuture.allOf(groups.toArray(new CompletableFuture<?>[0])));
        } finally {
            workers.shutdown();
        }
    }

    /** Runs a pipeline on its share of the run's threads: all of them for a large table, and one for a small one. */
    void move(Pipeline pipeline, Load load) {
        int share = pipeline.usefulThreads(threads);
        idleThreads.acquireUninterruptibly(share);
        try {
            pipeline.run(Math.min(share, source.traits().readers()), Math.min(share, load.writers()));
        } finally {
            idleThreads.release(share);
        }
    }

    Run owner() {
        return run;
    }

    Source source() {
        return source;
    }

    Target target() {
        return target;
    }

    Planner planner() {
        return planner;
    }

    /** Waits for a future, and throws its own failure rather than a wrapper. */
    static <T> T join(CompletableFuture<T> future) {
        try {
            return future.join();
        } catch (CompletionException wrapper) {
            throw wrapper.getCause() instanceof RuntimeException failure ? failure : wrapper;
        }
    }

    private void refuseSelfCopy(TablePlan plan) {
        if (!run.withinOneEndpoint()) {
            return;
        }
        if (target.traits().writers() == 1) {
            throw new UsageException("The source and the target are both "
                    + run.flow().target() + ", which cannot be written while it is read. Name another target.");
        }
        if (plan.name().equals(plan.source().name())) {
            throw new UsageException("Table " + plan.name() + " would be copied onto itself. "
                    + "Name another target, or use --into or --schema.");
        }
    }
}
