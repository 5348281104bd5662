package dev.millrace.sql.generic;

import dev.millrace.sdk.connector.Surroundings;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.DriverUnloader;
import dev.millrace.sdk.internal.code.Jars;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/** Finds a URL's driver among the jars that the user has named, in the folder for drivers, or on the class path. */
final class DriverJars {
    /** The system property that names the folder. The launcher sets it. */
    private static final String FOLDER = "millrace.drivers";

    // An embedded database lives in its driver's classes, so both ends and every retry must get the same ones.
    private static final Map<List<Path>, ClassLoader> LOADERS = new ConcurrentHashMap<>();

    private DriverJars() {}

    /** Finds the driver, given a list of jars and folders of jars with commas between them. */
    static java.sql.Driver find(JdbcUrl url, String named) {
        List<Path> jars = places(named).stream()
                .flatMap(place -> jarsAt(Surroundings.locate(place)).stream())
                .toList();
        Iterator<java.sql.Driver> drivers = ServiceLoader.load(
                        java.sql.Driver.class, LOADERS.computeIfAbsent(jars, DriverJars::loader))
                .iterator();
        String broken = "";
        // One driver that cannot be loaded must not hide the others. The bound is for an error that repeats itself.
        for (int tries = 0; tries < 100; tries++) {
            try {
                if (!drivers.hasNext()) {
                    break;
                }
                java.sql.Driver driver = drivers.next();
                if (driver.acceptsURL(url.endpoint().text())) {
                    return driver;
                }
            } catch (ServiceConfigurationError | LinkageError failure) {
                broken = " One driver could not be loaded, and may need more jars or a newer Java: "
                        + Objects.requireNonNullElse(failure.getCause(), failure) + ".";
            } catch (SQLException malformed) {
                broken = " One driver found it malformed.";
            }
        }
        throw new UsageException("No JDBC driver accepts " + url + "." + broken
                + " Get the database's driver, and name its jar with --driver JAR"
                + Surroundings.property(FOLDER)
                        .map(folder -> " or put it in " + folder + ".")
                        .orElse("."));
    }

    /** The jars and folders that {@link #find} would look at. */
    static List<Path> places(String named) {
        return Stream.concat(
                        named(named), Surroundings.property(FOLDER).map(Path::of).filter(Files::isDirectory).stream())
                .toList();
    }

    private static Stream<Path> named(String list) {
        return Stream.of(list.split(",", -1)).filter(name -> !name.isBlank()).map(name -> Path.of(name.strip()));
    }

    private static List<Path> jarsAt(Path place) {
        try {
            if (!Files.isDirectory(place)) {
                new JarFile(place.toFile()).close();
                return List.of(place.toRealPath());
            }
            return Jars.in(place.toRealPath());
        } catch (IOException failure) {
            throw new UsageException(
                    "The driver " + place + (Files.exists(place) ? " cannot be read as a jar" : " does not exist")
                            + ". Check --driver.",
                    failure);
        }
    }

    private static ClassLoader loader(List<Path> jars) {
        return DriverUnloader.loader(Jars.urls(jars), DriverJars.class.getClassLoader());
    }
}
