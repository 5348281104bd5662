package dev.millrace.sdk.connector;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

/**
 * The user's machine, as far as connectors look at it. On a cluster each job has classes of its own, and has them adopt what came with it.
 *
 * @param variables the environment
 * @param properties Millrace's own system properties, where they are not this process's
 * @param copies where the user's jars and source files are here, by their paths on the user's machine
 * @param compiled the classes of the user's source files, by the same paths
 * @param classPath what Millrace runs from
 * @param prefix what was put before a relative source to make it absolute; empty if nothing was
 */
public record Surroundings(
        Map<String, String> variables,
        Map<String, String> properties,
        Map<Path, Path> copies,
        Map<Path, Map<String, byte[]>> compiled,
        String classPath,
        String prefix) {
    private static final AtomicReference<Surroundings> CURRENT = new AtomicReference<>(
            new Surroundings(System.getenv(), Map.of(), Map.of(), Map.of(), System.getProperty("java.class.path"), ""));

    public static Surroundings current() {
        return requireNonNull(CURRENT.get());
    }

    /** Before any connector is made. */
    public void adopt() {
        CURRENT.set(this);
    }

    public static Optional<String> variable(String name) {
        return Optional.ofNullable(current().variables.get(name));
    }

    public static Optional<String> property(String name) {
        return Optional.ofNullable(current().properties.getOrDefault(name, System.getProperty(name)));
    }

    /** Where a jar, a folder of jars or a source file of the user's can be read. */
    public static Path locate(Path path) {
        return current().copies.getOrDefault(path, path);
    }

    /** A source file's name as it would be on the user's machine. */
    public static String asWritten(Path path) {
        String name = path.toString();
        return name.startsWith(current().prefix)
                ? name.substring(current().prefix.length())
                : name;
    }

    @Override
    public String toString() {
        return "surroundings, whose variables may be secret";
    }
}
