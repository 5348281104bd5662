package dev.millrace.engine.open;

import static java.util.stream.Collectors.joining;

import dev.millrace.engine.flow.Flow;
import dev.millrace.engine.flow.Side;
import dev.millrace.sdk.connector.Connector;
import dev.millrace.sdk.connector.Endpoint;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.Daemons;
import dev.millrace.sdk.internal.Digests;
import dev.millrace.sdk.internal.code.CodeName;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.schema.Typing;
import dev.millrace.sdk.source.Selection;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.stream.Stream;

/** The connectors that are available. */
public record Connectors(List<Connector> all) {
    /** Those on the class path, and then the {@link Plugins}. The one that takes any plain path is asked last. */
    public static Connectors installed() {
        List<Connector> found = new ArrayList<>();
        ServiceLoader.load(Connector.class).forEach(found::add);
        found.addAll(Plugins.INSTALLED.connectors());
        found.sort(Comparator.comparing(connector -> connector.handles(new Endpoint("-"))));
        return new Connectors(List.copyOf(found));
    }

    public Connector find(Endpoint endpoint) {
        for (Connector connector : all) {
            if (connector.handles(endpoint)) {
                return connector;
            }
        }
        throw new UsageException("No connector understands " + endpoint + ". Write an endpoint as one of: "
                + all.stream().map(Connector::form).collect(joining("; ")) + ".");
    }

    /** Starts loading, on a spare thread, the connectors that some of these words are endpoints of. */
    public void preload(List<String> words) {
        Daemons.start("millrace-preload", () -> {
            all.stream()
                    .filter(connector -> words.stream().map(Endpoint::new).anyMatch(connector::handles))
                    .forEach(Connector::preload);
            // The first use of a record's own hashCode and equals takes some 20 ms.
            Selection any = Selection.of(TableName.of(""));
            Set<?> unused = new HashSet<>(List.of(
                    any,
                    Selection.of(any.table()),
                    new Column("", DataType.TEXT, Typing.UNKNOWN),
                    new Column("", DataType.TEXT, Typing.UNKNOWN)));
        });
    }

    /** A target with an option that it has not been given, if it takes that one. */
    public Side suggest(Side target, String option, String value) {
        return find(target.endpoint()).targetOptions().stream()
                        .anyMatch(each -> each.name().equals(option))
                ? target.withDefault(option, value)
                : target;
    }

    /** The value of an option of paths that someone means who wrote this one in a folder. */
    public static String resolvePaths(String value, Path folder) {
        return CodeName.isList(value) && !value.matches("(?is)[^,]*,[^,]*\\.jar *(,.*)?")
                ? CodeName.parse(value).moved(folder::resolve).toString()
                : Stream.of(value.split(","))
                        .map(path -> folder.resolve(path.strip()).toString())
                        .collect(joining(","));
    }

    /** What a flow's state is kept under. */
    public String nameOf(Flow flow) {
        return flow.name() != null
                ? flow.name()
                : identify(flow.source().endpoint()) + " -> "
                        + identify(flow.target().endpoint());
    }

    /** The 16 hex digits by which a source knows a flow. */
    public String idOf(String flowName, Endpoint target) {
        return HexFormat.of().toHexDigits(Digests.numberFor(flowName + '\0' + identify(target)));
    }

    /** The spelling of an endpoint that names it in a flow. */
    public String identify(Endpoint endpoint) {
        return find(endpoint).identify(endpoint);
    }
}
