package dev.millrace.app.cli;

import dev.millrace.engine.flow.Flow;
import dev.millrace.engine.flow.Pace;
import dev.millrace.engine.flow.Rules;
import dev.millrace.engine.flow.Upkeep;
import dev.millrace.sdk.change.Mechanism;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.state.Deletes;
import dev.millrace.sdk.state.Mode;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments that say what a flow is. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class FlowFlags {
    @Mixin
    SourceFlags source;

    @Parameters(index = "1", arity = "0..1", paramLabel = "TARGET", description = "Where the copy is.")
    @Nullable
    String target;

    @Mixin
    TargetFlags targetFlags;

    @Mixin
    PickFlags pick;

    @Option(names = "--into", paramLabel = "NAME", description = "The target's name for the one table or query.")
    @Nullable
    String into;

    @Option(names = "--schema", paramLabel = "NAME", description = "The target schema for all tables.")
    @Nullable
    String schema;

    @Option(
            names = "--mode",
            paramLabel = "MODE",
            description = {
                "mirror: make the table equal, deletes included (default).",
                "merge: insert and update by key.",
                "append: add rows."
            })
    @Nullable
    Mode mode;

    @Option(
            names = "--key",
            split = ",",
            hideParamSyntax = true,
            paramLabel = "A,B",
            description = "The columns that identify a row. Default: the primary key.")
    List<String> key = new ArrayList<>();

    @Option(
            names = "--deletes",
            paramLabel = "KIND",
            description = "hard (default), or soft to keep a row with the time in _millrace_deleted_at.")
    Deletes deletes = Deletes.HARD;

    @Option(
            names = "--cursor",
            paramLabel = "COLUMN",
            description = "Read only rows in which this time or number has risen since the last run.")
    @Nullable
    String cursor;

    @Option(
            names = "--changes",
            paramLabel = "HOW",
            description = "Read only changes: log, from the server's own, or triggers.")
    @Nullable
    Mechanism changes;

    @Option(
            names = "--max-rejects",
            paramLabel = "N",
            description = "Publish nothing of a table with more rejects. Default: ${DEFAULT-VALUE}.")
    long maxRejects = Rules.DEFAULT_MAX_REJECTS;

    @Option(
            names = "--schema-changes",
            paramLabel = "POLICY",
            description = "For new and outgrown columns: add (default), fail or ignore.")
    Rules.SchemaChanges schemaChanges = Rules.SchemaChanges.ADD;

    @Option(names = "--allow-mass-delete", description = "Let a file delete most or all of a table's rows.")
    boolean allowMassDelete;

    @Option(names = "--name", paramLabel = "FLOW", description = "The flow's name. Default: its source and target.")
    @Nullable
    String name;

    @Option(
            names = "--threads",
            paramLabel = "N",
            description = "Parallel readers and writers. Default: one for each core, up to 8.")
    @Nullable
    Integer threads;

    Flow flow(long maxRate, boolean fullRefresh) {
        return new Flow(
                name,
                source.side(),
                targetFlags.side(target()),
                pick.pick(),
                pick.mapping(into, schema),
                new Rules(mode, PickFlags.names(key), maxRejects, schemaChanges, allowMassDelete),
                new Upkeep(cursor, changes, deletes, fullRefresh),
                new Pace(Objects.requireNonNullElse(threads, Pace.full().threads()), maxRate),
                targetFlags.state());
    }

    String target() {
        if (target == null) {
            throw new UsageException(
                    "Missing required parameter: 'TARGET'. Name where the copy is, such as sqlite:shop.db.");
        }
        return target;
    }
}
