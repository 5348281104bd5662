package dev.millrace.engine.run;

import static java.util.Objects.requireNonNull;

import dev.millrace.engine.carry.Carrier;
import dev.millrace.engine.flow.Workers;
import dev.millrace.engine.move.Splits;
import dev.millrace.engine.plan.Lanes;
import dev.millrace.engine.plan.LinkedTables;
import dev.millrace.engine.plan.Planner;
import dev.millrace.engine.plan.TablePlan;
import dev.millrace.engine.spread.Foreman;
import dev.millrace.sdk.error.TransientException;
import dev.millrace.sdk.internal.Futures;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.source.Source;
import dev.millrace.sdk.state.Claim;
import dev.millrace.sdk.state.Published;
import dev.millrace.sdk.state.TableState;
import dev.millrace.sdk.target.Target;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** One pass over a run's unfinished tables, on one snapshot of the source. */
final class Attempt {
    private final Run run;
    private final Source source;
    private final Target target;
    private final Planner planner;
    private final int threads;
    private final Semaphore idleThreads;
    private final @Nullable Foreman foreman;
    private final Semaphore idleLanes = new Semaphore(0, true);
    private Lanes lanes = Lanes.ONE;

    Attempt(Run run, Source source, Target target) {
        this.run = run;
        this.source = source;
        this.target = target;
        planner = new Planner(
                run.flow(), run.flowName(), source, target, run.retrial().isEmpty(), run::notice);
        threads = run.flow().pace().threads();
        idleThreads = new Semaphore(threads, true);
        Workers workers = run.flow().pace().workers();
        foreman = workers == null || workers.count() == 1
                ? null
                : new Foreman(workers, run.flow(), run.control(), run::notice);
    }

    /** Loads and publishes all that it can, and throws {@link TransientException} if another attempt could do more. */
    void run() {
        List<TablePlan> plans = planner.plan(run.narrowing()::includes);
        plans.forEach(plan -> run.refuseSelfCopy(plan, target));
        try (foreman) {
            if (foreman != null) {
                source.expectOthers(foreman);
            }
            load(plans, run.narrowing().review(source, target, plans));
        }
    }

    private void load(List<TablePlan> all, List<TablePlan> plans) {
        lanes = Lanes.of(source, target, run.flow().pace(), plans.size());
        idleLanes.release(lanes.both());
        source.expectReaders(threads);
        target.expectWriters(threads);
        Carrier carrier = new Carrier(all, source, target, run.flow().mapping());
        run.leaveBehind(carrier.others());
        // All before the snapshot, or an older run could reach a table late and take it back from a newer one.
        Map<TableName, Claim> claims = claim(run.unfinished(plans));
        run.narrowing().claimed(source, target, run.unfinished(plans));
        // Rows move on no more than the run's threads. The others publish, which is mostly waiting for a disk.
        int tablesAtOnce = Math.min(
                threads == 1 ? 1 : Math.max(lanes.target(), 2 * threads),
                Math.min(source.traits().readers(), target.traits().writers()));
        ExecutorService workers =
                Executors.newFixedThreadPool(tablesAtOnce, task -> new Thread(task, "millrace-table"));
        try {
            List<CompletableFuture<Void>> groups = new ArrayList<>();
            Companion companion = run.narrowing().companion();
            for (List<TablePlan> linked : companion.bindsTables()
                    ? List.of(run.unfinished(plans))
                    : LinkedTables.group(run.unfinished(plans))) {
                List<TableLoad> loads = linked.stream()
                        .map(plan -> new TableLoad(
                                this,
                                plan,
                                carrier,
                                requireNonNull(claims.get(plan.name())),
                                linked.size() + companion.staged().size() > 1))
                        .toList();
                groups.add(new Group(run, target, loads).start(workers));
            }
            Futures.join(CompletableFuture.allOf(groups.toArray(new CompletableFuture<?>[0])));
        } finally {
            workers.shutdown();
        }
    }

    /**
     * Works with a share of the run's threads: all of them for a large table, and one for a small one, which over a slow link takes a lane instead. The share is taken
     * before any lock in the target, because the target cannot see who waits for it.
     */
    void withThreads(Splits splits, boolean small, IntConsumer work) {
        boolean inLane = small && lanes.both() > threads;
        Semaphore idle = inLane ? idleLanes : idleThreads;
        int share = inLane ? 1 : splits.usefulThreads(threads);
        idle.acquireUninterruptibly(share);
        try {
            work.accept(share);
        } finally {
            idle.release(share);
        }
    }

    /** Whether waiting for the network is most of what a small table costs. */
    boolean isDistant() {
        return lanes.target() > 1;
    }

    /** Finishes the tables that a commit whose answer was lost has published, and returns the claims. */
    private Map<TableName, Claim> claim(List<TablePlan> plans) {
        Map<TableName, Claim> claims = new HashMap<>();

        run.claimNew(target.state(), plans.stream().map(TablePlan::name).toList())
                .forEach(claim -> claims.put(claim.table(), claim));
        List<TableName> older = plans.stream()
                .map(TablePlan::name)
                .filter(name -> !claims.containsKey(name))
                .toList();
        Function<TableName, Claim> claiming = Futures.sideBySide(lanes.target(), older, name -> {
            run.control().throwIfCancelled();
            return run.claim(target.state(), name);
        });
        older.forEach(name -> claims.put(name, claiming.apply(name)));
        List<Claim> repeated = older.stream()
                .map(claims::get)
                .filter(claim -> claim.epoch() > 1)
                .toList();
        repeated.stream().findFirst().ifPresent(target::attend);
        Function<Claim, List<TableState>> states = Futures.sideBySide(
                lanes.target(), repeated, claim -> target.state().flowsOf(claim.table()));
        for (Claim claim : repeated) {
            for (TableState known : states.apply(claim)) {
                if (known.published() != null
                        && run.hasPublished(known.published())
                        && isInPlace(claim.table(), known.published())) {
                    run.finish(new TableReport(claim.table(), known.published().counts(), List.of(), null));
                }
            }
        }
        return claims;
    }

    /** A target whose renames cannot commit with its state may have been cut off between the two. A pipe leaves no table. */
    private boolean isInPlace(TableName table, Published published) {
        return published.identity().isEmpty() || target.inspect(table).isPresent();
    }

    /** Has other processes stage a load, and says whether they could. */
    boolean spread(Foreman.Begun load, Splits splits) {
        return foreman != null && foreman.move(load, splits);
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
}
