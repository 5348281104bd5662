package dev.millrace.app.cli;

import static java.util.Objects.requireNonNull;

import dev.millrace.agent.config.Configuration;
import dev.millrace.app.show.Json;
import dev.millrace.app.terminal.Terminal;
import dev.millrace.engine.admin.Teardown;
import dev.millrace.engine.flow.Flow;
import dev.millrace.engine.flow.Mapping;
import dev.millrace.engine.flow.Pace;
import dev.millrace.engine.flow.Pick;
import dev.millrace.engine.flow.Rules;
import dev.millrace.engine.flow.Side;
import dev.millrace.engine.flow.Upkeep;
import dev.millrace.sdk.connector.Endpoint;
import dev.millrace.sdk.error.UsageException;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "teardown",
        description = "Remove a flow's triggers, history, slot and publication from its source.",
        customSynopsis = {
            "millrace teardown SOURCE TARGET [FLAGS]",
            "       millrace teardown SOURCE --id ID [FLAGS]",
            "       millrace teardown CONFIG --name TASK"
        },
        footer = {
            "%nThe target's tables stay, and a later sync loads them again. The target need not exist any more.",
            "%nExample:",
            "  millrace teardown postgres://app@db/shop sqlite:shop.db"
        })
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class TeardownCommand implements Callable<Integer> {
    @ParentCommand
    Millrace millrace;

    @Mixin
    SourceFlags source;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "TARGET",
            description = "The flow's target, as the sync had it.")
    @Nullable
    String target;

    @Mixin
    TargetFlags targetFlags;

    @Option(names = "--name", paramLabel = "FLOW", description = "The flow's name, if the sync gave it one.")
    @Nullable
    String name;

    @Option(
            names = "--id",
            paramLabel = "ID",
            description = "Instead of TARGET: the 16 hex digits in the name of its slot or triggers.")
    @Nullable
    String id;

    @Option(names = "--json", description = "Print the result as one JSON object.")
    boolean json;

    @Override
    public Integer call() {
        List<String> removed = remove(new Teardown(millrace.connectors, millrace.terminal::say));
        PrintWriter out = millrace.terminal.out();
        if (json) {
            Json.print(Json.object("removed", removed), out);
        } else if (removed.isEmpty()) {
            out.println("Nothing was removed: the source keeps nothing for this flow. If it should, check "
                    + (id == null ? "the target and --name." : "the id."));
        } else {
            removed.forEach(thing -> out.println("Removed " + Terminal.printable(thing) + "."));
        }
        return Exit.DONE;
    }

    private List<String> remove(Teardown teardown) {
        if (id == null && target == null && Configuration.isOne(source.endpoint)) {
            Place place = Place.one(millrace, source.endpoint, targetFlags, name);
            millrace.terminal.say(
                    "An agent that still runs this task will set it up again. Take it out of the file before the agent starts.");
            return teardown.of(flow(place.flow(), requireNonNull(place.source()), place.target(), place.state()));
        }
        if (id != null && target == null && name == null) {
            return teardown.of(source.side(), id);
        }
        if (id != null || target == null) {
            throw new UsageException(
                    "Say which flow: by its TARGET, with --name if it has one, or else by --id alone.");
        }
        return teardown.of(flow(name, source.side(), targetFlags.side(target), targetFlags.state()));
    }

    private static Flow flow(@Nullable String name, Side source, Side target, @Nullable Endpoint state) {
        return new Flow(
                name,
                source,
                target,
                Pick.EVERYTHING,
                Mapping.UNCHANGED,
                Rules.DEFAULT,
                Upkeep.WHOLE,
                Pace.full(),
                state);
    }
}
