package dev.millrace.app.cli;

import dev.millrace.engine.flow.Side;
import dev.millrace.sdk.connector.Endpoint;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
            description = "A database for the state of a file, a queue or a handler, instead of a local file.")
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

    /** A configured target, with the options that are given here in place of its own. */
    Side over(Side configured) {
        Map<String, String> all = new LinkedHashMap<>(configured.options());
        all.putAll(Settings.parse("--to", options));
        return new Side(configured.endpoint(), all);
    }

    @Nullable
    Endpoint state() {
        return state == null ? null : new Endpoint(state);
    }
}
