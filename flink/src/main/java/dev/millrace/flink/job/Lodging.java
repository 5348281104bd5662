package dev.millrace.flink.job;

import static java.util.Objects.requireNonNull;

import dev.millrace.flink.wire.Commission;
import dev.millrace.sdk.internal.DriverUnloader;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.flink.util.FileUtils;
import org.apache.flink.util.UserCodeClassLoader;

/** A job's stay in one TaskManager, whose slots share its classes. It unpacks the user's jars, and leaves nothing behind. */
final class Lodging {
    private static final AtomicBoolean SETTLED = new AtomicBoolean();

    private Lodging() {}

    static synchronized void settle(Commission commission, UserCodeClassLoader classes) throws IOException {
        List<Commission.Copy> copies = commission.copies();
        if (copies == null || SETTLED.get()) {
            return;
        }
        Path folder = Files.createTempDirectory("millrace-job");
        classes.registerReleaseHookIfAbsent(folder.toString(), () -> leave(folder));
        List<Path> places = new ArrayList<>();
        for (int number = 0; number < copies.size(); number++) {
            Path place = Files.createDirectory(folder.resolve(Integer.toString(number)));
            Path file = place;
            for (Map.Entry<String, Long> entry : copies.get(number).modified().entrySet()) {
                file = place.resolve(entry.getKey());
                try (InputStream content = requireNonNull(
                        Lodging.class.getResourceAsStream("/" + Commission.Copy.resource(number, entry.getKey())))) {
                    Files.copy(content, file);
                }
                Files.setLastModifiedTime(file, FileTime.fromMillis(entry.getValue()));
            }
            places.add(copies.get(number).folder() ? place : file);
        }
        commission.luggage().unpack(places, classPath(folder));
        SETTLED.set(true);
    }

    /** For a parser's own process. Flink keeps the jars in a folder with a colon in its name, which no class path can hold. */
    private static String classPath(Path folder) throws IOException {
        List<String> links = new ArrayList<>();
        for (URL jar : ((URLClassLoader) Lodging.class.getClassLoader()).getURLs()) {
            links.add(
                    Files.createSymbolicLink(folder.resolve(links.size() + ".jar"), Path.of(URI.create(jar.toString())))
                            .toString());
        }
        return String.join(File.pathSeparator, links);
    }

    private static void leave(Path folder) {
        try {
            DriverUnloader.leave();
        } finally {
            FileUtils.deleteDirectoryQuietly(folder.toFile());
        }
    }
}
