package dev.millrace.engine.verify;

import dev.millrace.engine.flow.Flow;
import dev.millrace.engine.move.Control;
import dev.millrace.engine.move.Conversion;
import dev.millrace.engine.open.Opener;
import dev.millrace.engine.plan.ColumnPlan;
import dev.millrace.engine.plan.Hazards;
import dev.millrace.engine.plan.Planner;
import dev.millrace.engine.plan.TablePlan;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.source.Scan;
import dev.millrace.sdk.source.ScanRequest;
import dev.millrace.sdk.source.SchemaChangedException;
import dev.millrace.sdk.source.Selection;
import dev.millrace.sdk.source.Source;
import dev.millrace.sdk.state.Mode;
import dev.millrace.sdk.state.Published;
import dev.millrace.sdk.state.TableState;
import dev.millrace.sdk.target.ExistingTable;
import dev.millrace.sdk.target.Scope;
import dev.millrace.sdk.target.Target;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** A flow's source and target, open for comparing. Each is seen at one moment, and neither is written to. */
final class Ends implements AutoCloseable {
    private final Job job;
    private final Opener opener;
    private final Control.Registration stop;
    private final Readers source;
    private final Target target;
    private final ReadBack readBack;
    private final String flowName;
    private final Planner planner;

    /** Opens the target, and has {@code opening} give the source. */
    Ends(Job job, Function<Opener, Source> opening) {
        this.job = job;
        opener = new Opener(job.connectors(), job.notices());
        try {
            source = Readers.of(opening.apply(opener), job.threads());
            target = opener.target(job.flow().target(), job.flow().state());
        } catch (RuntimeException failure) {
            opener.close();
            throw failure;
        }
        readBack = new ReadBack(job, target, source.source().traits().system());
        flowName = job.connectors().nameOf(job.flow());
        planner = Planner.forComparison(job.flow(), flowName, source.source(), target, job.notices());
        stop = job.control().onCancel(this::cancel);
    }

    Map<Selection, TableName> select() {
        return planner.select();
    }

    /** Plans some tables, and has both ends lock them before either takes its snapshot. */
    List<TablePlan> plan(Collection<Selection> selections) {
        List<TablePlan> plans = planner.plan(Set.copyOf(selections)::contains);
        for (TablePlan plan : plans) {
            refuseSelfComparison(plan);
            if (modeOf(plan) == Mode.MIRROR && target.traits().modes().contains(Mode.MERGE)) {
                Hazards.requireFilterColumns(plan);
            }
            if (isReadable(plan)) {
                readBack.describe(plan.name());
            }
        }
        return plans;
    }

    Verdict.Compared compare(TablePlan plan) {
        try {
            return compareAsPlanned(plan);
        } catch (SchemaChangedException outgrown) {
            return compareAsPlanned(planner.replan(plan));
        }
    }

    Layout layout(TablePlan plan, Mode mode) {
        return Layout.of(plan, mode, target.traits());
    }

    /** An append leaves out content that the source has twice. */
    Scan scan(Layout layout, Mode mode) {
        List<Column> columns = layout.columns().stream().map(ColumnPlan::read).toList();
        return source.source().scan(new ScanRequest(layout.plan().selection(), columns, Set.of(), mode == Mode.APPEND));
    }

    /**
     * Compares the rows of a scan with those of a table that {@link #isReadable}.
     *
     * @param onMissing if given, takes each missing row, carrying its values as they were read, and its number of copies
     */
    Differences compareRows(Layout layout, Scan scan, Mode mode, @Nullable ObjLongConsumer<Entry> onMissing) {
        Scope scope = mode == Mode.MIRROR ? scopeOf(layout.plan()) : null;
        if (scope != null && !Layout.names(layout.columns()).containsAll(scope.columns())) {
            throw new MillraceException(
                    "Table " + layout.plan().name() + " lacks a column that --where mentions, so there is no"
                            + " telling which of its rows count. Add the column with a sync.");
        }
        Feeds feeds = new Feeds(
                layout, scan, readBack.describe(layout.plan().name()), scope == null ? List.of() : scope.columns());
        Extras extras = scope != null
                ? new ExtrasInScope(scope, feeds.askedTypes())
                : mode == Mode.MIRROR ? Extras.ALL : Extras.NONE;
        Findings findings = new Findings(job, layout, extras, onMissing == null ? (row, copies) -> {} : onMissing);
        return new Comparison(job, feeds.source(source, onMissing != null), feeds.target()).run(findings);
    }

    /** Whether the target has the table, with any column to compare. */
    static boolean isReadable(TablePlan plan) {
        return plan.existing() != null
                && plan.columns().stream().anyMatch(column -> column.change() != ColumnPlan.Change.ADD);
    }

    @Override
    public void close() {
        stop.close();
        source.close();
        readBack.close();
        opener.close();
    }

    private void cancel() {
        opener.cancel();
        readBack.cancel();
    }

    private Verdict.Compared compareAsPlanned(TablePlan plan) {
        Mode mode = modeOf(plan);
        Differences rows;
        if (isReadable(plan)) {
            Layout layout = layout(plan, mode);
            rows = compareRows(layout, scan(layout, mode), mode, null);
            rows = KeptRejects.explain(rows, target.state(), flowName, plan);
        } else {
            rows = allMissing(plan, mode);
        }
        ExistingTable existing = plan.existing();
        // Some formats cannot name columns without having a row.
        boolean shapeless = existing == null
                || (existing.empty() && existing.table().columns().isEmpty());
        List<String> missingColumns = Layout.names(plan.columns().stream()
                .filter(column -> !shapeless && column.change() == ColumnPlan.Change.ADD)
                .toList());
        return new Verdict.Compared(plan.selection(), plan.name(), mode, existing != null, missingColumns, rows);
    }

    private Differences allMissing(TablePlan plan, Mode mode) {
        Layout layout = new Layout(plan, plan.columns(), List.of(), false);
        Feed feed = new Feed(
                false, layout, source, scan(layout, mode), new Conversion(List.of(), List.of()), List.of(), List.of());
        AtomicLong rows = new AtomicLong();
        Pass pass = new Pass(job, plan.name());
        pass.run(
                List.of(feed),
                (same, split) -> feed.scan().read(split, pass.emitter(batch -> rows.addAndGet(batch.size()))));
        Map<Flaw, Long> flaws = rows.get() == 0 ? Map.of() : Map.of(Flaw.MISSING, rows.get());
        return new Differences(rows.get(), 0, 0, 0, flaws, Map.of(), List.of(), false);
    }

    /** A file need not have the filter's columns, since a mirror replaces it whole. Then all its rows count. */
    private @Nullable Scope scopeOf(TablePlan plan) {
        try {
            Hazards.requireFilterColumns(plan);
            return plan.scope(source.source());
        } catch (UsageException uncopied) {
            return null;
        }
    }

    /** The mode that was asked for, or else the one in which this flow last published the table. */
    private Mode modeOf(TablePlan plan) {
        Mode asked = job.flow().rules().mode();
        if (asked != null) {
            return asked;
        }
        return target.state().flowsOf(plan.name()).stream()
                .filter(state -> state.flow().equals(flowName))
                .map(TableState::published)
                .filter(Objects::nonNull)
                .map(Published::mode)
                .findFirst()
                .orElse(Mode.MIRROR);
    }

    /** It would be found equal, and prove nothing. */
    private void refuseSelfComparison(TablePlan plan) {
        Flow flow = job.flow();
        boolean sameTable = plan.selection().query() == null
                && (plan.name().equals(plan.source().name())
                        || target.onlyTable().isPresent());
        if (sameTable
                && job.connectors()
                        .identify(flow.source().endpoint())
                        .equals(job.connectors().identify(flow.target().endpoint()))) {
            throw new UsageException("Table " + plan.name()
                    + " would be compared with itself. Name another target, or use --into or --schema.");
        }
    }
}
