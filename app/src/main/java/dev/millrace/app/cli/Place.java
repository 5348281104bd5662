package dev.millrace.app.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.millrace.agent.config.Configuration;
import dev.millrace.app.show.Shell;
import dev.millrace.engine.admin.FeedState;
import dev.millrace.engine.admin.StoredFlow;
import dev.millrace.engine.flow.Side;
import dev.millrace.engine.open.Opener;
import dev.millrace.sdk.connector.Endpoint;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.Suggestions;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.target.Target;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where some flows' state is: a target that was named, or that of one flow in a configuration.
 *
 * @param flow null for any
 * @param source null unless a configuration names it
 * @param spelling how a command line names it
 */
record Place(
        Side target,
        @Nullable Endpoint state,
        @Nullable String flow,
        @Nullable Side source,
        String spelling) {
    /** What a command's argument stands for. */
    static List<Place> all(Millrace millrace, String argument, TargetFlags flags, @Nullable String name) {
        if (!Configuration.isOne(argument)) {
            Side target = flags.side(argument);
            return List.of(new Place(target, flags.state(), name, null, Shell.quote(target)));
        }
        Map<String, Place> places = new LinkedHashMap<>();
        millrace.configuration(Path.of(argument), false).tasks().stream()
                .flatMap(task -> task.flows().stream())
                .forEach(flow -> places.putIfAbsent(
                        requireNonNull(flow.name()),
                        new Place(
                                flags.over(flow.target()),
                                flow.state(),
                                flow.name(),
                                flow.source(),
                                Shell.quote(argument) + " --name " + Shell.quote(flow.name()))));
        if (name != null && !places.containsKey(name)) {
            throw new UsageException(
                    argument + " has no task " + name + ". " + Suggestions.forUnknown(name, places.keySet()));
        }
        return name == null ? List.copyOf(places.values()) : List.of(requireNonNull(places.get(name)));
    }

    static Place one(Millrace millrace, String argument, TargetFlags flags, @Nullable String name) {
        List<Place> all = all(millrace, argument, flags, name);
        if (all.size() > 1) {
            throw several(argument + " has several tasks", all.stream().map(place -> requireNonNull(place.flow)));
        }
        return all.get(0);
    }

    Target open(Opener opener) {
        return opener.target(target, state);
    }

    /** Having no state is an error unless a configuration vouches for the target, since a mistyped one would look healthy. */
    List<StoredFlow> flows(Target opened) {
        List<StoredFlow> all = StoredFlow.all(opened);
        List<StoredFlow> meant = all.stream()
                .filter(each -> flow == null || each.name().equals(flow))
                .toList();
        if (source == null && all.isEmpty()) {
            throw new MillraceException(
                    "No flow has written to " + target + ". Check the target" + (state == null ? "" : " and --state")
                            + ", and that this user may read its " + TableName.RESERVED_PREFIX + " tables.");
        }
        if (source == null && flow != null && meant.isEmpty()) {
            throw new UsageException("The target knows no flow " + flow + ". "
                    + Suggestions.forUnknown(
                            flow, all.stream().map(StoredFlow::name).toList()));
        }
        return meant;
    }

    StoredFlow onlyFlow(Target opened) {
        List<StoredFlow> flows = flows(opened);
        if (flows.isEmpty()) {
            throw new MillraceException("The task " + flow + " has not run yet.");
        }
        if (flows.size() > 1) {
            throw several("Several flows write to the target", flows.stream().map(StoredFlow::name));
        }
        return flows.get(0);
    }

    /** A flow that is named need not have run yet. */
    FeedState feed(Opener opener) {
        Target opened = open(opener);
        return new FeedState(opened, flow == null ? onlyFlow(opened).name() : flow);
    }

    private static UsageException several(String what, Stream<String> names) {
        return new UsageException(what + ". Choose one with:"
                + names.map(name -> "\n  --name " + Shell.quote(name)).collect(joining()));
    }
}
