package dev.millrace.sdk.internal.code;

import java.io.File;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Finds the jars that a user has put in a folder. */
public final class Jars {
    private Jars() {}

    /** In the order of their names. A folder that is not there has none. */
    public static List<Path> in(Path folder) {
        File[] jars = folder.toFile()
                .listFiles((parent, name) -> name.toLowerCase(Locale.ROOT).endsWith(".jar"));
        return jars == null
                ? List.of()
                : Stream.of(jars).sorted().map(File::toPath).toList();
    }

    public static URL[] urls(List<Path> jars) {
        URL[] urls = new URL[jars.size()];
        for (int index = 0; index < urls.length; index++) {
            try {
                urls[index] = jars.get(index).toUri().toURL();
            } catch (MalformedURLException impossible) {
                throw new UncheckedIOException(impossible);
            }
        }
        return urls;
    }
}
