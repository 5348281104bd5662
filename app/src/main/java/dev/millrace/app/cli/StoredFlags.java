package dev.millrace.app.cli;

import dev.millrace.agent.config.Configuration;
import dev.millrace.engine.admin.Positions;
import dev.millrace.engine.open.Opener;
import dev.millrace.sdk.target.Target;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A target, and which of its flows is meant. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class StoredFlags {
    @Parameters(
            index = "0",
            paramLabel = "TARGET",
            defaultValue = Configuration.USUAL_FILE,
            description = "A target that was synced to, or an agent's configuration.")
    String endpoint;

    @Mixin
    TargetFlags target;

    @Option(names = "--name", paramLabel = "FLOW", description = "Only this flow, as status names it.")
    @Nullable
    String name;

    List<Place> places(Millrace millrace) {
        return Place.all(millrace, endpoint, target, name);
    }

    Place place(Millrace millrace) {
        return Place.one(millrace, endpoint, target, name);
    }

    /** Those of the one flow that is meant. */
    Positions positions(Millrace millrace, Opener opener) {
        Place place = place(millrace);
        Target opened = place.open(opener);
        return new Positions(opened, place.onlyFlow(opened));
    }
}
