package dev.millrace.testkit.scratch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** A server of a test's own that keeps a change log, and that the test may crash or restore. */
public final class ScratchServer implements AutoCloseable {
    // A test may crash a server but never its machine, so nothing need wait for the disk.
    private static final Map<String, List<String>> HASTE = Map.of(
            "postgres", List.of("fsync=off", "full_page_writes=off"),
            "mariadb", List.of("--innodb-flush-log-at-trx-commit=2", "--innodb-doublewrite=0"));
    private static final Map<String, List<String>> LOGGING = Map.of(
            "postgres",
            List.of("wal_level=logical", "max_replication_slots=100", "max_wal_senders=20"),
            "mariadb",
            List.of("--log-bin=binlog", "--binlog-format=ROW", "--server-id=1", "--sync-binlog=1"));
    private static final Map<String, ScratchServer> SHARED = new HashMap<>();

    private final Process keeper;
    private final BufferedReader answers;
    private final URI address;

    private ScratchServer(List<String> arguments) {
        this(arguments, Map.of());
    }

    private ScratchServer(List<String> arguments, Map<String, String> variables) {
        Path root = Path.of("").toAbsolutePath();
        while (!Files.exists(root.resolve("scripts/server"))) {
            root = requireNonNull(root.getParent(), "scripts/server is in no folder above this one");
        }
        List<String> command =
                new ArrayList<>(List.of(root.resolve("scripts/server").toString()));
        command.addAll(arguments);
        command.addAll(HASTE.getOrDefault(arguments.get(0), List.of()));
        try {
            ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
            // SCRAM is slow on purpose, and tests log in thousands of times. The roles that they make still use it.
            builder.environment().put("MILLRACE_TEST_LOGIN", "md5");
            builder.environment().putAll(variables);
            keeper = builder.start();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        answers = keeper.inputReader(UTF_8);
        address = URI.create(answer());
    }

    /** The server that {@code scripts/with-servers} has named, or else one that lasts as long as this JVM. */
    public static synchronized URI shared(String product) {
        String given = System.getenv("MILLRACE_TEST_" + product.toUpperCase(Locale.ROOT));
        return given != null
                ? URI.create(given)
                : SHARED.computeIfAbsent(product, name -> new ScratchServer(List.of(name))).address;
    }

    public static ScratchServer postgres(String... settings) {
        return logging("postgres", Map.of(), settings);
    }

    /** Takes more options, such as {@code --binlog-format=MIXED} */
    public static ScratchServer mariadb(String... settings) {
        return logging("mariadb", Map.of(), settings);
    }

    /** Starts {@code postgres} or {@code mariadb} with its files in a folder. */
    public static ScratchServer in(Path folder, String product, String... settings) {
        return logging(product, Map.of("TMPDIR", folder.toString()), settings);
    }

    /** A small file system for a test to fill, whose address is its folder. Making one takes root or {@code sudo}. */
    public static ScratchServer disk(int megabytes) {
        return new ScratchServer(List.of("disk", Integer.toString(megabytes)));
    }

    private static ScratchServer logging(String product, Map<String, String> variables, String... settings) {
        return new ScratchServer(
                Stream.of(List.of(product), requireNonNull(LOGGING.get(product)), List.of(settings))
                        .flatMap(List::stream)
                        .toList(),
                variables);
    }

    /** Starts {@code rabbitmq} or {@code kafka}, which puts the certificate of its TLS port in a folder. */
    public static ScratchServer broker(String name, Path certificates) {
        return new ScratchServer(List.of(name, certificates.toString()));
    }

    /** A JobManager, and two TaskManagers with so many slots each. */
    public static ScratchServer flink(int slots) {
        return new ScratchServer(List.of(
                "flink",
                Integer.toString(slots),
                "-XX:TieredStopAtLevel=1",
                "heartbeat.interval: 1s",
                "heartbeat.timeout: 30s",
                "metrics.fetcher.update-interval: 500ms",
                "web.refresh-interval: 500ms"));
    }

    /** Those that it has started and that still run. */
    public List<ProcessHandle> processes() {
        return keeper.descendants().toList();
    }

    public URI address() {
        return address;
    }

    /** A new, empty database. */
    public ScratchDatabase database() {
        return address.getScheme().equals("postgres")
                ? ScratchDatabase.postgres(address, "")
                : ScratchDatabase.mariadb(address);
    }

    /** Stops the server without warning, and starts it again on the same port. */
    public void crash() {
        tell("crash");
    }

    /** Kills one of Flink's TaskManagers, and starts another. */
    public void crashWorker() {
        tell("worker");
    }

    /** Crashes the server, and keeps a copy of its files. */
    public void save() {
        tell("save");
    }

    /** Crashes the server, and starts it from the copy. */
    public void restore() {
        tell("restore");
    }

    @Override
    public void close() throws IOException {
        keeper.getOutputStream().close();
        keeper.onExit().join();
    }

    private synchronized void tell(String order) {
        try {
            keeper.getOutputStream().write((order + "\n").getBytes(UTF_8));
            keeper.getOutputStream().flush();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        answer();
    }

    private String answer() {
        StringBuilder said = new StringBuilder();
        try {
            for (String line = answers.readLine(); line != null; line = answers.readLine()) {
                if (line.startsWith("ready ")) {
                    return line.substring("ready ".length());
                }
                said.append('\n').append(line);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        throw new IllegalStateException("The server did not start:" + said);
    }
}
