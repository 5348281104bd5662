package dev.millrace.app.cli;

import static java.util.stream.Collectors.joining;

import dev.millrace.engine.admin.Positions;
import dev.millrace.engine.admin.StoredFlow;
import dev.millrace.engine.flow.Side;
import dev.millrace.engine.open.Opener;
import dev.millrace.sdk.error.Suggestions;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.target.Target;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A target, and which of its flows is meant. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class StoredFlags {
    @Parameters(index = "0", paramLabel = "TARGET", description = "A target that was synced to.")
    String endpoint;

    @Mixin
    TargetFlags target;

    @Option(names = "--name", paramLabel = "FLOW", description = "Only this flow, as status names it.")
    @Nullable
    String name;

    Side side() {
        return target.side(endpoint);
    }

    Target open(Opener opener) {
        return opener.target(side(), target.state());
    }

    List<StoredFlow> flows(Target opened) {
        List<StoredFlow> all = target.flows(opened, endpoint);
        List<StoredFlow> meant = all.stream()
                .filter(flow -> name == null || flow.name().equals(name))
                .toList();
        if (name != null && meant.isEmpty()) {
            throw new UsageException("The target knows no flow " + name + ". "
                    + Suggestions.forUnknown(
                            name, all.stream().map(StoredFlow::name).toList()));
        }
        return meant;
    }

    /** Those of the one flow that is meant. */
    Positions positions(Opener opener) {
        Target opened = open(opener);
        List<StoredFlow> flows = flows(opened);
        if (flows.size() > 1) {
            throw new UsageException("Several flows write to the target. Choose one with:"
                    + flows.stream()
                            .map(flow -> "\n  --name " + Shell.quote(flow.name()))
                            .collect(joining()));
        }
        return new Positions(opened, flows.get(0));
    }
}
