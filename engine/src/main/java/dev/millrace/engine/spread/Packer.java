package dev.millrace.engine.spread;

import static java.util.Objects.requireNonNull;

import dev.millrace.engine.flow.Cluster;
import dev.millrace.engine.flow.Flow;
import dev.millrace.engine.flow.Meter;
import dev.millrace.engine.flow.Side;
import dev.millrace.engine.open.Connectors;
import dev.millrace.engine.open.Plugins;
import dev.millrace.sdk.connector.Connector;
import dev.millrace.sdk.connector.Needs;
import dev.millrace.sdk.connector.Option;
import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.connector.Surroundings;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.code.Code;
import dev.millrace.sdk.internal.code.CodeName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Packs a flow for a cluster, or refuses what cannot leave this machine. Closing it removes what it has put in folders for workers to find. */
public final class Packer implements AutoCloseable {
    private static final Pattern LOOPBACK =
            Pattern.compile("(?i)(^|.*//|.*@)(localhost|127\\.[\\d.]+|\\[::1])([:/;].*|$)");

    private final Cluster cluster;
    private final boolean follows;
    private final Connectors connectors;
    private final Path folder = Path.of("").toAbsolutePath();
    private final Set<Path> jars = new LinkedHashSet<>();
    private final Map<String, Map<String, byte[]>> compiled = new HashMap<>();
    private final Set<String> variableNames = new HashSet<>(Set.of(Plugins.VARIABLE));
    private final List<Sight> sights = new ArrayList<>();
    private final List<Path> markers = new ArrayList<>();

    public Packer(Cluster cluster, boolean follows, Connectors connectors) {
        this.follows = follows;
        this.cluster = cluster;
        this.connectors = connectors;
    }

    /** It is called once. */
    public Luggage pack(Flow given) {
        Flow flow = given.between(pack(given.source(), true, given), pack(given.target(), false, given))
                .with(given.pace().with(Meter.NONE).on(null));
        if (given.state() != null) {
            flow = flow.withState(
                    pack(new Side(given.state(), Map.of()), false, given).endpoint());
        }
        Plugins.folder().filter(Files::isDirectory).ifPresent(jars::add);
        Map<String, String> variables = new HashMap<>(Surroundings.current().variables());
        variables.keySet().retainAll(variableNames);
        Map<String, String> properties = new HashMap<>(Map.of("user.name", System.getProperty("user.name")));
        Stream.of("millrace.drivers", "millrace.plugins")
                .forEach(name -> Surroundings.property(name)
                        .filter(path -> jars.contains(Path.of(path)))
                        .ifPresent(path -> properties.put(name, path)));
        return new Luggage(
                flow,
                connectors.nameOf(given),
                variableNames,
                variables,
                properties,
                jars.stream().map(Path::toString).toList(),
                compiled,
                sights,
                flow.source().endpoint().equals(given.source().endpoint()) ? "" : (folder + "/").replace("//", "/"));
    }

    @Override
    public void close() {
        markers.forEach(marker -> {
            boolean unused = marker.toFile().delete();
        });
    }

    private Side pack(Side given, boolean source, Flow flow) {
        Connector connector = connectors.find(given.endpoint());
        variableNames.addAll(connector.variables());
        List<Option> paths = (source ? connector.sourceOptions() : connector.targetOptions())
                .stream()
                        .filter(option -> option.type() == Option.Type.PATHS
                                && given.options().containsKey(option.name()))
                        .toList();
        Side side = cluster.isLocal() ? given : absolute(given, connector, paths);
        Needs needs = connector.needs(side.endpoint(), Options.unchecked(side.options()), source);
        if (needs.obstacle() != null) {
            throw refusal(given, needs.obstacle());
        }
        if (!source
                && flow.state() == null
                && (connector.needsStateHome()
                        || connector.isQueue()
                        || !needs.data().isEmpty())) {
            throw refusal(given, "Its state would be in a SQLite file. Name a database server for it with --state.");
        }
        if (cluster.isLocal()) {
            return side;
        }
        if (LOOPBACK.matcher(connector.identify(side.endpoint())).matches()
                && !LOOPBACK.matcher(cluster.address()).matches()) {
            throw refusal(given, "Each worker would take that host for itself. Name it as they know it.");
        }
        jars.addAll(needs.jars());
        needs.code().forEach(this::packCode);
        if (!needs.data().isEmpty()) {
            Path place = needs.data().get(0);
            if (source && follows && !side.options().containsKey("settle")) {
                throw refusal(
                        given,
                        "A worker cannot tell whether a file is still being written. Have files renamed into place, and say how long each must rest with --from settle=SECONDS.");
            }
            sights.add(source ? Sight.of(place, needs.data().get(needs.data().size() - 1), follows) : mark(place));
        }
        paths.stream()
                .map(option -> requireNonNull(side.options().get(option.name())))
                .filter(value -> !needs.code().contains(value))
                .flatMap(value -> Stream.of(value.split(",")))
                .map(Path::of)
                .filter(path -> !jars.contains(path))
                .forEach(path -> sights.add(Sight.of(path, path, false)));
        return side;
    }

    private Side absolute(Side side, Connector connector, List<Option> paths) {
        Map<String, String> options = new LinkedHashMap<>(side.options());
        paths.forEach(option ->
                options.computeIfPresent(option.name(), (name, value) -> Connectors.resolvePaths(value, folder)));
        return new Side(connector.resolve(side.endpoint(), folder), options);
    }

    private void packCode(String spelling) {
        CodeName name = CodeName.parse(spelling);
        Code code = Code.of("code", name);
        jars.add(name.file());
        jars.addAll(name.libraries());
        if (code.jar().isEmpty()) {
            compiled.put(name.file().toString(), code.classes());
        }
    }

    /** A folder that is written to may have nothing else to know it by. */
    private Sight mark(Path place) {
        try {
            Path marker = Files.createFile(place.resolve(".millrace-" + UUID.randomUUID()));
            markers.add(marker);
            return Sight.of(place, marker, false);
        } catch (IOException failure) {
            throw new UsageException("Cannot write to " + place + ": " + failure + ". Make the folder first.", failure);
        }
    }

    private static UsageException refusal(Side side, String reason) {
        return new UsageException(side + " cannot be used on a cluster. " + reason);
    }
}
