package dev.millrace.engine.open;

import dev.millrace.sdk.connector.Connector;
import dev.millrace.sdk.connector.Endpoint;
import dev.millrace.sdk.connector.Surroundings;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.code.Code;
import dev.millrace.sdk.internal.code.CodeLoader;
import dev.millrace.sdk.internal.code.CodeName;
import dev.millrace.sdk.internal.code.Jars;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.jar.JarFile;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The connectors in the jars of a folder, each jar with a class loader of its own.
 *
 * @param problems why some jars gave none
 */
public record Plugins(List<Connector> connectors, List<String> problems) {
    public static final String VARIABLE = "MILLRACE_PLUGINS";

    /** Those in the folder that {@code MILLRACE_PLUGINS} names, or else in the installation's {@code plugins}. */
    public static final Plugins INSTALLED =
            folder().map(folder -> in(Surroundings.locate(folder))).orElse(new Plugins(List.of(), List.of()));

    /** As the user's machine has it. */
    public static Optional<Path> folder() {
        return Surroundings.variable(VARIABLE)
                .or(() -> Surroundings.property("millrace.plugins"))
                .map(Path::of);
    }

    private static Plugins in(Path folder) {
        List<Connector> connectors = new ArrayList<>();
        List<String> problems = new ArrayList<>();
        for (Path jar : Jars.in(folder)) {
            try (JarFile readable = new JarFile(jar.toFile())) {
                List<Connector> own = ServiceLoader.load(
                                Connector.class, new CodeLoader(Code.of("plug-in", new CodeName(jar, "", List.of()))))
                        .stream()
                        .map(ServiceLoader.Provider::get)
                        .toList();
                // One that cannot say these would fail every command.
                own.forEach(connector -> List.of(
                        connector.name(),
                        connector.form(),
                        connector.sourceOptions(),
                        connector.handles(new Endpoint("-"))));
                Set<String> taken = Stream.concat(
                                ServiceLoader.load(Connector.class).stream().map(ServiceLoader.Provider::get),
                                connectors.stream())
                        .map(Connector::name)
                        .collect(Collectors.toSet());
                own.stream().map(Connector::name).filter(taken::contains).forEach(name -> {
                    throw new UsageException("there is a connector named " + name + " already");
                });
                connectors.addAll(own);
            } catch (IOException | ServiceConfigurationError | LinkageError | RuntimeException broken) {
                problems.add("The plug-in " + jar + " was left out: " + CodeLoader.describe(broken, name -> false)
                        + ". Build it again, or remove it.");
            }
        }
        return new Plugins(List.copyOf(connectors), List.copyOf(problems));
    }
}
