package dev.millrace.app.cli;

import dev.millrace.engine.flow.Side;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The source, and the options of its connector. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class SourceFlags {
    @Parameters(index = "0", paramLabel = "SOURCE", description = "What to read; see the endpoints below.")
    String endpoint;

    @Option(names = "--from", paramLabel = "NAME=VALUE", description = "An option of the source.")
    List<String> options = new ArrayList<>();

    private DriverFlag drivers;

    @Spec(Spec.Target.MIXEE)
    void joinTo(CommandSpec command) {
        drivers = new DriverFlag(command);
    }

    Side side() {
        return drivers.side(endpoint, Settings.parse("--from", options));
    }
}
