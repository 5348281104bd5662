package dev.millrace.acceptance.rig;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.millrace.testkit.scratch.CuttingProxy;
import dev.millrace.testkit.scratch.ScratchDatabase;
import dev.millrace.testkit.scratch.ScratchServer;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ends of one round's flow. It remembers what they rest on, which decides the faults that can befall them. */
public final class Stage implements AutoCloseable {
    private final Rig rig;
    private final Path folder;
    private final Path notes;
    private final Map<String, Runnable> crashes = new TreeMap<>();
    private final List<ScratchDatabase> inMemory = new ArrayList<>();
    private final List<ScratchDatabase> databases = new ArrayList<>();
    private final List<CuttingProxy> proxies = new ArrayList<>();
    private final List<CuttingProxy> committing = new ArrayList<>();
    private final List<Run> runs = new ArrayList<>();
    private boolean hasFiles;
    private boolean hasQueue;
    private boolean sparesServers;
    private @Nullable ScratchServer cluster;

    /** A database as the checks reach it, and as Millrace does. */
    public record End(ScratchDatabase database, String endpoint) {}

    public Stage(Rig rig) throws IOException {
        this.rig = rig;
        folder = Files.createTempDirectory(rig.localDisk().folder(), "stage");
        notes = Files.createTempDirectory(rig.folder(), "round");
    }

    public Rig rig() {
        return rig;
    }

    /** A new {@code postgres}, {@code mariadb}, {@code sqlite} or {@code h2} database that Millrace only reads. */
    public End source(String product) throws IOException {
        if (product.equals("sqlite")) {
            ScratchDatabase database = ScratchDatabase.sqlite(file(UUID.randomUUID() + ".db"));
            database.rows("PRAGMA journal_mode = WAL");
            return new End(database, database.endpoint());
        }
        if (product.equals("h2")) {
            String name = "mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1;DATABASE_TO_LOWER=TRUE";
            ScratchDatabase database = new ScratchDatabase("", "jdbc:h2:" + rig.h2() + name);
            inMemory.add(database);
            return new End(database, "jdbc:h2:" + proxy(rig.h2()) + name);
        }
        crashes.put(product, rig.server(product)::crash);
        ScratchDatabase database = rig.server(product).database();
        databases.add(database);
        return new End(database, proxy(URI.create(database.endpoint())));
    }

    /** One in which it commits. */
    public End target(String product) throws IOException {
        End end = source(product);
        if (product.matches("postgres|mariadb")) {
            committing.add(proxies.get(proxies.size() - 1));
        }
        return end;
    }

    /** A new queue of the kind {@code embedded}, {@code rabbitmq} or {@code kafka}. Kafka's clients would go round a proxy. */
    public String queue(String kind) throws IOException {
        hasQueue = true;
        String name = "#q" + UUID.randomUUID();
        if (kind.equals("embedded")) {
            return "queue:" + file("bus.db") + name;
        }
        ScratchServer broker = rig.server(kind);
        crashes.put(kind, broker::crash);
        return (kind.equals("kafka") ? broker.address() : proxy(broker.address())) + name;
    }

    /** The endpoint of a harvester, served by a new router. */
    public String routed(Path harvester) throws IOException {
        Router router = new Router(this, requireNonNull(harvester.getParent()));
        crashes.put("router", router::crash);
        return proxy(router.address()) + harvester.getFileName();
    }

    /** Has every flow run on Flink, in few enough slots that a second copy finds some. */
    public void useCluster() {
        cluster = rig.server("flink");
        crashes.put("flink", cluster::crash);
    }

    public Optional<ScratchServer> cluster() {
        return Optional.ofNullable(cluster);
    }

    /** A path on the disk that may fill. */
    public Path file(String name) {
        hasFiles = true;
        return folder.resolve(name);
    }

    /** A path on one that does not. */
    public Path note(String name) {
        return notes.resolve(name);
    }

    /** Starts Millrace. */
    public Run start(List<String> arguments) {
        List<String> command = new ArrayList<>(List.of(rig.launcher().toString()));
        command.addAll(arguments);
        if (arguments.stream().anyMatch(argument -> argument.startsWith("jdbc:h2:"))) {
            command.add("--driver="
                    + Path.of(URI.create(org.h2.Driver.class
                            .getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toString())));
        }
        if (cluster != null) {
            command.addAll(List.of("--cluster=" + cluster.address().getAuthority(), "--threads=2"));
        }
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().put("MILLRACE_ROUTER_TOKEN", "only-for-this-stage");
        builder.environment().put("MILLRACE_KEY", Base64.getEncoder().encodeToString(new byte[32]));
        builder.environment().put("XDG_STATE_HOME", folder.toString());
        builder.environment().merge("JAVA_OPTS", "-Djava.io.tmpdir=" + folder, (given, own) -> own + " " + given);
        Run run = new Run(builder, note("run-" + runs.size() + ".log"));
        runs.add(run);
        return run;
    }

    /** Rules out filling the servers' disk. */
    public void spareServers() {
        sparesServers = true;
    }

    public boolean mayFillServers() {
        return !databases.isEmpty() && !sparesServers && rig.serversDisk().canFill();
    }

    /** For each server that the flow rests on, what kills it and starts it again. */
    public List<Runnable> crashes() {
        return List.copyOf(crashes.values());
    }

    /** Nobody can end an H2 session that has fallen silent, or ask after it. */
    public boolean mayFallSilent() {
        return !proxies.isEmpty() && inMemory.isEmpty();
    }

    /** Those on servers. */
    public List<ScratchDatabase> databases() {
        return databases;
    }

    public List<CuttingProxy> proxies() {
        return proxies;
    }

    /** The proxies that Millrace's commits go through. */
    public List<CuttingProxy> committing() {
        return committing;
    }

    public boolean hasFiles() {
        return hasFiles;
    }

    /** Whether a process that is paused may hold what another needs, with nobody to take it away. */
    public boolean hasLocks() {
        return hasFiles || hasQueue || !inMemory.isEmpty();
    }

    /** The end of what its latest runs have said. */
    public String transcript() {
        return runs.stream()
                .skip(Math.max(0, runs.size() - 4))
                .map(Run::toString)
                .collect(joining("\n"));
    }

    @Override
    public void close() throws IOException {
        runs.forEach(Run::kill);
        for (CuttingProxy proxy : proxies) {
            proxy.close();
        }
        // A job outlives its client.
        cluster().ifPresent(ScratchServer::crash);
        databases.forEach(ScratchDatabase::drop);
        inMemory.forEach(database -> database.execute("SHUTDOWN"));
        try (Stream<Path> files = Files.walk(folder)) {
            files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
        }
    }

    private String proxy(URI server) throws IOException {
        CuttingProxy proxy = new CuttingProxy(server);
        proxies.add(proxy);
        return proxy.endpoint();
    }
}
