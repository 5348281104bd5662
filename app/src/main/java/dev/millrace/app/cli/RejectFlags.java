package dev.millrace.app.cli;

import static java.util.stream.Collectors.joining;

import dev.millrace.engine.open.Opener;
import dev.millrace.sdk.error.Suggestions;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.state.StoredReject;
import dev.millrace.sdk.state.TableState;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A target, and which of its rejects are meant. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class RejectFlags {
    @Parameters(index = "0", paramLabel = "TARGET", description = "A target that was synced to.")
    String endpoint;

    @Mixin
    TargetFlags target;

    @Option(names = "--table", paramLabel = "NAME", description = "Only this table's rejects.")
    @Nullable
    String table;

    @Option(names = "--name", paramLabel = "FLOW", description = "Only this flow's rejects.")
    @Nullable
    String flow;

    @Option(names = "--file", paramLabel = "PATH", description = "Only the rejects from files whose paths end so.")
    String file = "";

    /** The target's state, with every table of every flow that is meant. */
    TargetFlags.Known open(Opener opener) {
        TargetFlags.Known known = target.tables(opener, endpoint);
        List<TableState> states = only("table", table, state -> state.table().toString(), known.states());
        return new TargetFlags.Known(known.store(), only("flow", flow, TableState::flow, states));
    }

    boolean wants(StoredReject stored) {
        return stored.reject().record().origin().endsWith(file);
    }

    static List<TableState> withRejects(TargetFlags.Known known) {
        return known.states().stream().filter(state -> state.rejects() > 0).toList();
    }

    /** Refuses a choice that is not down to one table of one flow. */
    static TableState theOnly(List<TableState> states) {
        if (states.size() > 1) {
            boolean oneTable = states.stream().map(TableState::table).distinct().count() == 1;
            throw new UsageException("Several " + (oneTable ? "flows" : "tables") + " have rejects. Choose one with:"
                    + states.stream()
                            .map(state -> "\n  "
                                    + (oneTable
                                            ? "--name " + Shell.quote(state.flow())
                                            : "--table "
                                                    + Shell.quote(state.table().toString())))
                            .distinct()
                            .collect(joining()));
        }
        return states.get(0);
    }

    private static List<TableState> only(
            String what, @Nullable String wanted, Function<TableState, String> name, List<TableState> states) {
        List<TableState> found = states.stream()
                .filter(state -> wanted == null || name.apply(state).equals(wanted))
                .toList();
        if (found.isEmpty() && wanted != null) {
            throw new UsageException("The target knows no " + what + " " + wanted + ". "
                    + Suggestions.forUnknown(
                            wanted, states.stream().map(name).distinct().toList()));
        }
        return found;
    }
}
