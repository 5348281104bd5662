package dev.millrace.engine.start;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.engine.flow.Flow;
import dev.millrace.engine.open.Connectors;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.code.Jars;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Loads the add-on for Flink from the folder that the launcher names, with {@code job} and {@code client} in it. */
final class AddOnFolder {
    private static final String FOLDER = "millrace.flink";
    /** In a checkout, a command that brings the folder up to date. */
    private static final String BUILD = "millrace.flink.build";

    private static final Map<Path, AddOn> LOADED = new ConcurrentHashMap<>();

    private AddOnFolder() {}

    static AddOn.Remote prepare(
            Flow flow, Connectors connectors, Consumer<String> notices, @Nullable Duration interval) {
        Path folder = Path.of(System.getProperty(FOLDER, "flink"));
        return LOADED.computeIfAbsent(folder, unloaded -> load(folder, notices))
                .prepare(flow, connectors, notices, interval, Jars.in(folder.resolve("job")));
    }

    private static AddOn load(Path folder, Consumer<String> notices) {
        try {
            if (System.getProperty(BUILD) != null) {
                Process build = new ProcessBuilder(System.getProperty(BUILD))
                        .redirectErrorStream(true)
                        .start();
                build.inputReader(UTF_8).lines().forEach(notices);
                if (build.onExit().join().exitValue() != 0) {
                    throw new MillraceException("The add-on for Flink could not be built.");
                }
            }
            URL[] urls = Jars.urls(Stream.of("job", "client")
                    .flatMap(part -> Jars.in(folder.resolve(part)).stream())
                    .toList());
            return ServiceLoader.load(AddOn.class, new URLClassLoader("flink", urls, AddOn.class.getClassLoader()))
                    .findFirst()
                    .orElseThrow(() -> new UsageException("A cluster needs the add-on for Flink, which is not in "
                            + folder + ". Build it with mvn package, and copy flink/target/add-on to that name."));
        } catch (IOException failure) {
            throw new MillraceException("Cannot load the add-on for Flink: " + failure.getMessage() + ".", failure);
        }
    }
}
