package dev.millrace.engine.run;

import dev.millrace.engine.flow.Flow;
import dev.millrace.engine.flow.Notices;
import dev.millrace.engine.flow.Workers;
import dev.millrace.engine.move.Control;
import dev.millrace.engine.plan.TablePlan;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.state.Claim;
import dev.millrace.sdk.state.Published;
import dev.millrace.sdk.state.StateStore;
import dev.millrace.sdk.structure.Caveat;
import dev.millrace.sdk.target.Target;
import java.time.Duration;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a run remembers across its attempts. Threads may share it. */
final class Run {
    private final Flow flow;
    private final String flowName;
    private final boolean withinOneEndpoint;

    private final Control control;
    private final String ownIds;
    private final String id;
    private final @Nullable Retrial retrial;
    private final Narrowing narrowing;
    private final Notices once;
    private final Set<TableName> claimed = ConcurrentHashMap.newKeySet();
    private final Set<TableName> planned = new LinkedHashSet<>();
    private final Map<TableName, TableReport> finished = new HashMap<>();
    private final Map<TableName, Supplier<Progress.Active>> active = new LinkedHashMap<>();
    private final Map<TableName, List<Caveat>> caveats = new HashMap<>();
    private final Set<Caveat> leftBehind = new LinkedHashSet<>();

    Run(
            Flow flow,
            String flowName,
            boolean withinOneEndpoint,
            @Nullable Retrial retrial,
            Narrowing narrowing,
            Consumer<String> notices) {
        this.narrowing = narrowing;
        this.retrial = retrial;
        this.flow = flow;
        this.flowName = flowName;
        this.withinOneEndpoint = withinOneEndpoint;
        once = new Notices(notices);
        control = new Control(flow.pace());
        id = Replication.newId(flow);
        Workers workers = flow.pace().workers();
        ownIds = workers != null && workers.isOneRun() && narrowing.equals(Narrowing.NONE) ? workers.lineage() : id;
    }

    /** An id differs between runs, and sorts by their start. SecureRandom would cost more start-up time than it is worth. */
    static String newId() {
        return Long.toHexString(System.currentTimeMillis()) + HexFormat.of().toHexDigits(new Random().nextLong());
    }

    Flow flow() {
        return flow;
    }

    String flowName() {
        return flowName;
    }

    String id() {
        return id;
    }

    /** Whether it has published this, or the incarnation before it that a cluster has lost. */
    boolean hasPublished(Published published) {
        return published.run().startsWith(ownIds);
    }

    /** Empty unless the run is a replay of rejects. */
    Optional<Retrial> retrial() {
        return Optional.ofNullable(retrial);
    }

    Narrowing narrowing() {
        return narrowing;
    }

    Control control() {
        return control;
    }

    void notice(String message) {
        once.accept(message);
    }

    List<Claim> claimNew(StateStore state, List<TableName> tables) {
        List<Claim> claims = state.claimNew(flowName, tables, id);
        claims.forEach(claim -> claimed.add(claim.table()));
        return claims;
    }

    Claim claim(StateStore state, TableName table) {
        Claim claim = state.claim(flowName, table, id, claimed.contains(table));
        claimed.add(table);
        return claim;
    }

    /** Notes the tables of a plan, and returns those that are still to be loaded. */
    synchronized List<TablePlan> unfinished(List<TablePlan> plans) {
        plans.forEach(plan -> planned.add(plan.name()));
        return plans.stream().filter(plan -> !finished.containsKey(plan.name())).toList();
    }

    synchronized void watch(TableName table, Supplier<Progress.Active> progress) {
        active.put(table, progress);
    }

    synchronized void finish(TableReport report) {
        active.remove(report.name());
        finished.put(report.name(), report);
    }

    /** Ends every table that is still open with the run's own failure, or throws it if there are none to blame. */
    synchronized void failUnfinished(RuntimeException failure) {
        RuntimeException cause = control.isCancelled() ? new CancellationException() : failure;
        if (planned.isEmpty()) {
            throw cause;
        }
        planned.forEach(table -> finished.putIfAbsent(table, TableReport.failed(table, cause)));
    }

    /** Notes how a new table differs from its source. That outlasts a commit whose answer is lost. */
    synchronized void note(TableName table, List<Caveat> found) {
        caveats.put(table, found);
    }

    /** Notes what the source holds besides tables. */
    synchronized void leaveBehind(List<Caveat> others) {
        leftBehind.addAll(others);
    }

    synchronized Report report(Duration duration) {
        List<TableReport> tables = planned.stream().map(finished::get).toList();
        Map<TableName, List<Caveat>> made = new LinkedHashMap<>();
        tables.stream()
                .filter(table -> table.failure() == null && caveats.containsKey(table.name()))
                .forEach(table -> made.put(table.name(), caveats.get(table.name())));
        return new Report(tables, new Caveats(made, made.isEmpty() ? List.of() : List.copyOf(leftBehind)), duration);
    }

    synchronized Progress progress() {
        List<Progress.Active> tables =
                active.values().stream().map(Supplier::get).toList();
        long rows = finished.values().stream()
                        .mapToLong(report -> report.counts().read())
                        .sum()
                + tables.stream().mapToLong(Progress.Active::rows).sum();
        return new Progress(finished.size(), planned.size(), rows, tables);
    }

    void refuseSelfCopy(TablePlan plan, Target target) {
        if (!withinOneEndpoint) {
            return;
        }
        if (target.traits().writers() == 1) {
            throw new UsageException("The source and the target are both " + flow.target()
                    + ", which cannot be written while it is read. Name another target.");
        }
        if (plan.name().equals(plan.source().name())) {
            throw new UsageException("Table " + plan.name() + " would be copied onto itself. "
                    + "Name another target, or use --into or --schema.");
        }
    }
}
