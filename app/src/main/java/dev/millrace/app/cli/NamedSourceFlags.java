package dev.millrace.app.cli;

import dev.millrace.engine.flow.Side;
import dev.millrace.sdk.connector.Endpoint;
import dev.millrace.sdk.error.UsageException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A source that may be named, for a command that goes by a target. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class NamedSourceFlags {
    @Option(
            names = "--source",
            paramLabel = "SOURCE",
            description = "The source of a flow with --changes, to ask it about the position.")
    @Nullable
    String endpoint;

    @Option(names = "--from", paramLabel = "NAME=VALUE", description = "An option of the source.")
    List<String> options = new ArrayList<>();

    Optional<Side> side() {
        if (endpoint == null && !options.isEmpty()) {
            throw new UsageException("--from applies only with --source.");
        }
        return Optional.ofNullable(endpoint)
                .map(text -> new Side(new Endpoint(text), Settings.parse("--from", options)));
    }
}
