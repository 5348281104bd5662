package dev.millrace.engine.stream;

import static java.util.Objects.requireNonNull;

import dev.millrace.engine.flow.Flow;
import dev.millrace.engine.flow.Notices;
import dev.millrace.engine.move.Control;
import dev.millrace.engine.open.Connectors;
import dev.millrace.engine.open.Opener;
import dev.millrace.engine.plan.TablePlan;
import dev.millrace.engine.run.Progress;
import dev.millrace.engine.run.Replication;
import dev.millrace.engine.run.Report;
import dev.millrace.engine.run.TableReport;
import dev.millrace.engine.run.Unreported;
import dev.millrace.engine.stream.gather.Segment;
import dev.millrace.sdk.change.Capture;
import dev.millrace.sdk.change.Mechanism;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.state.Claim;
import dev.millrace.sdk.state.Counts;
import dev.millrace.sdk.state.Mode;
import dev.millrace.sdk.target.Target;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a run of a stream remembers across its passes. Only {@link #cancel} and {@link #progress} are for other threads. */
final class StreamRun {
    private final Flow flow;
    private final Connectors connectors;
    private final Consumer<String> notices;
    private final String flowName;
    private final String id;
    private final Control control;
    private final Notices once;
    private final Unreported unreported = new Unreported();
    private final List<Report> loads = new ArrayList<>();
    private final Set<TableName> failed = new HashSet<>();
    private final Set<TableName> postponed = new HashSet<>();
    private final Set<TableName> refused = new HashSet<>();

    private @Nullable Claim latest;

    private boolean refreshing;
    private boolean careful;
    private long commits;
    private boolean joined;
    private int unsettledPasses;
    private final Map<TableName, Long> changesRead = new ConcurrentHashMap<>();
    private volatile @Nullable Replication loading;

    StreamRun(Flow flow, Connectors connectors, Consumer<String> notices) {
        this.flow = flow;
        id = Replication.newId(flow);
        this.connectors = connectors;
        this.notices = notices;
        once = new Notices(notices);
        flowName = connectors.nameOf(flow);
        control = new Control(flow.pace());
        refreshing = flow.upkeep().fullRefresh();
    }

    Flow flow() {
        return flow;
    }

    Connectors connectors() {
        return connectors;
    }

    String flowName() {
        return flowName;
    }

    Control control() {
        return control;
    }

    Mode mode() {
        return flow.rules().effectiveMode();
    }

    Mechanism mechanism() {
        return requireNonNull(flow.upkeep().mechanism());
    }

    Capture capture(Opener opener, Mechanism mechanism, Target target) {
        return opener.requireCapture(flow.source(), mechanism, Bookmark.id(flow, connectors, target));
    }

    /** Says something once, however many passes find it. */
    void notice(String message) {
        once.accept(message);
    }

    /** Says something that has just happened. */
    void tell(String message) {
        notices.accept(message);
    }

    Claim claim(Target target) {
        Claim claim = target.state().claim(flowName, Bookmark.place(target), id, hasClaimed());
        target.attend(claim);
        latest = claim;
        return claim;
    }

    /** Lets the target do its chores while nothing changes. */
    void attend(Target target) {
        target.attend(requireNonNull(latest));
    }

    boolean hasClaimed() {
        return latest != null;
    }

    /** Whether the position is still to be set aside. */
    boolean isRefreshing() {
        return refreshing;
    }

    void refreshed() {
        refreshing = false;
    }

    /** Whether a transaction that spans segments has failed to go through the target's shortcut, and is still to come. */
    boolean isCareful() {
        return careful;
    }

    void beCareful(boolean wanted) {
        careful = wanted;
    }

    /** The new tables whose load has failed. The others go on without them. */
    Set<TableName> failed() {
        return failed;
    }

    /** The new tables that the source was too busy to set up for. */
    Set<TableName> postponed() {
        return postponed;
    }

    /** Has the tables that were failed, refused or postponed tried again, and returns whether there are any. */
    boolean pardon() {
        boolean any = !(failed.isEmpty() && refused.isEmpty() && postponed.isEmpty());
        Stream.of(failed, refused, postponed).forEach(Set::clear);
        return any;
    }

    /** A number that rises whenever the run has got somewhere. */
    long commits() {
        return commits;
    }

    /** Counts changes for the progress bar, and waits until they keep within the rate limit. */
    void admit(Segment.Delta delta) {
        changesRead.merge(delta.plan().name(), delta.read(), Long::sum);
        control.admit((int) delta.read(), delta.length());
    }

    void committed(List<TableReport> tables) {
        commits++;
        tables.forEach(unreported::add);
    }

    /** Has the next report show these tables, even if nothing happens to them. */
    void include(List<TablePlan> plans) {
        plans.forEach(plan -> unreported.add(new TableReport(plan.name(), Counts.NONE, List.of(), null)));
    }

    /** Runs a load as a part of this run. */
    Report load(Replication load) {
        loading = load;
        try (Control.Registration stop = control.onCancel(load::cancel)) {
            return load.run();
        } finally {
            loading = null;
        }
    }

    void loaded(Report report) {
        loads.add(new Report(List.of(), report.caveats(), Duration.ZERO));
        report.tables().stream().filter(table -> table.failure() != null).forEach(table -> failed.add(table.name()));
        if (!report.tables().isEmpty()) {
            committed(report.tables());
        }
    }

    /** Reports tables that cannot be followed, unless that has been done since they were last tried. */
    void refuse(List<TableReport> tables) {
        refused.retainAll(tables.stream().map(TableReport::name).toList());
        tables.stream().filter(table -> refused.add(table.name())).forEach(unreported::add);
    }

    /** Counts a pass, and returns how many have begun since one got as far as following all its tables. */
    int unsettled() {
        return ++unsettledPasses;
    }

    void settled() {
        unsettledPasses = 0;
    }

    void joined() {
        joined = true;
    }

    /** Whether tables have been loaded, so that all have what the source had when the run began. */
    boolean hasJoined() {
        return joined;
    }

    /** What has been done since the last report. */
    Report report() {
        loads.add(unreported.take());
        Report report = Report.join(loads);
        loads.clear();

        return report;
    }

    void cancel() {
        control.cancel();
    }

    Progress progress() {
        Replication load = loading;
        if (load != null) {
            return load.progress();
        }
        List<Progress.Active> tables = changesRead.entrySet().stream()
                .map(table -> new Progress.Active(table.getKey(), table.getValue(), 0, false))
                .toList();
        return new Progress(
                0,
                tables.size(),
                tables.stream().mapToLong(Progress.Active::rows).sum(),
                tables);
    }
}
