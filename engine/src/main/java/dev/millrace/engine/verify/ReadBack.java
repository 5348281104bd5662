package dev.millrace.engine.verify;

import dev.millrace.engine.open.Opener;
import dev.millrace.engine.plan.TablePlan;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.source.Selection;
import dev.millrace.sdk.source.Source;
import dev.millrace.sdk.target.Target;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a target through its connector's own source, which is opened when first needed. Threads may share it. */
final class ReadBack implements AutoCloseable {
    private final Job job;
    private final Target target;
    private final String sourceSystem;
    // What the source would say about the types that it guesses does not apply, since it is told them.
    private final Opener opener;
    private final Map<TableName, Stored> described = new HashMap<>();
    private @Nullable Readers readers;

    /** A target's table as its source sees it. */
    record Stored(Readers readers, Selection selection, Table table) {
        boolean isFile() {
            return readers.source().traits().fileLike();
        }

        Column column(String name) {
            return table.column(name)
                    .orElseThrow(() -> new MillraceException("Column " + name + " of " + table.name()
                            + " went while the table was being compared. Run again."));
        }
    }

    ReadBack(Job job, Target target, String sourceSystem) {
        this.job = job;
        this.target = target;
        this.sourceSystem = sourceSystem;
        opener = new Opener(job.connectors(), notice -> {});
    }

    /** Describes tables that exist. A database's are all to be described before any is scanned. */
    synchronized void describe(List<TablePlan> plans) {
        if (!plans.isEmpty()) {
            readers().source().expect(plans.stream().map(this::selectionOf).toList());
        }
        plans.forEach(this::describe);
    }

    synchronized Stored describe(TablePlan plan) {
        return described.computeIfAbsent(plan.name(), unseen -> {
            Selection selection = selectionOf(plan);
            return new Stored(readers(), selection, readers().source().describe(selection));
        });
    }

    synchronized Readers readers() {
        if (readers == null) {
            readers = Readers.of(opener.readBack(job.flow().target()), job.threads());
        }
        return readers;
    }

    private Selection selectionOf(TablePlan plan) {
        Source source = readers().source();
        String system = target.traits().system();
        boolean file = source.traits().fileLike();
        String live = file ? null : plan.liveRows(source);
        return new Selection(
                file ? fileOf(plan.name(), source) : plan.name(),
                null,
                live,
                file || system.equals(sourceSystem) ? system : "");
    }

    void cancel() {
        opener.cancel();
    }

    @Override
    public synchronized void close() {
        if (readers != null) {
            readers.close();
        }
        opener.close();
    }

    /** In a folder with {@code a.csv} and {@code a.json}, each goes by its whole name. */
    private TableName fileOf(TableName name, Source source) {
        List<TableName> all = source.tables().stream().map(Source.Entry::name).toList();
        if (all.contains(name)) {
            return name;
        }
        String prefix = target.onlyTable().isPresent()
                ? ""
                : name.name() + "." + target.traits().system() + ".";
        List<TableName> fitting = all.stream()
                .filter(each -> (each.name() + ".").startsWith(prefix))
                .toList();
        if (fitting.size() != 1) {
            throw new MillraceException("Cannot tell which file of "
                    + job.flow().target() + " holds " + name + ". Name that file as the target.");
        }
        return fitting.get(0);
    }
}
