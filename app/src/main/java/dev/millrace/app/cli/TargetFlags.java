package dev.millrace.app.cli;

import dev.millrace.engine.admin.StoredFlow;
import dev.millrace.engine.flow.Side;
import dev.millrace.engine.open.Opener;
import dev.millrace.sdk.connector.Endpoint;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.state.StateStore;
import dev.millrace.sdk.state.TableState;
import dev.millrace.sdk.target.Target;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options of the target's connector, and where its state is. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class TargetFlags {
    @Option(names = "--to", paramLabel = "NAME=VALUE", description = "An option of the target.")
    List<String> options = new ArrayList<>();

    @Option(
            names = "--state",
            paramLabel = "URL",
            description = "A database for the state of a file target, instead of a file beside it.")
    @Nullable
    String state;

    private DriverFlag drivers;

    @Spec(Spec.Target.MIXEE)
    void joinTo(CommandSpec command) {
        drivers = new DriverFlag(command);
    }

    Side side(String endpoint) {
        return drivers.side(endpoint, Settings.parse("--to", options));
    }

    @Nullable
    Endpoint state() {
        return state == null ? null : new Endpoint(state);
    }

    /** What a target remembers about the tables that flows have written to it. */
    record Known(StateStore store, List<TableState> states) {}

    Known tables(Opener opener, String endpoint) {
        Target target = opener.target(side(endpoint), state());
        return new Known(
                target.state(),
                flows(target, endpoint).stream()
                        .flatMap(flow -> flow.tables().stream())
                        .toList());
    }

    /** Reads a target's state. Having none is an error, since a mistyped target would otherwise look healthy. */
    List<StoredFlow> flows(Target target, String endpoint) {
        List<StoredFlow> flows = StoredFlow.all(target);
        if (flows.isEmpty()) {
            throw new MillraceException("No flow has written to " + side(endpoint) + ". Check the target"
                    + (state == null ? "." : " and --state."));
        }
        return flows;
    }
}
