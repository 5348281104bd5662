package dev.millrace.code.router;

import dev.millrace.sdk.connector.Endpoint;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.code.CodeName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.stream.StreamSupport;

/** The only place from which a router runs code. */
record CodeFolder(Path root) {
    static CodeFolder of(Path folder) {
        try {
            if (Files.isDirectory(folder)) {
                return new CodeFolder(folder.toRealPath());
            }
        } catch (IOException unreadable) {
            // The same remedy applies.
        }
        throw new UsageException("There is no folder " + folder + " to serve. Check the path.");
    }

    /** What a client has named, by its real paths from the root. */
    CodeName admit(String spelling) {
        return CodeName.parse(spelling).moved(this::admit);
    }

    /** A file that is missing is refused in the same words as one outside, so that no client learns what is there. */
    private Path admit(Path named) {
        try {
            boolean plain = !named.isAbsolute()
                    && StreamSupport.stream(named.spliterator(), false)
                            .noneMatch(part -> part.toString().equals(".."));
            Path real = plain ? root.resolve(named).toRealPath() : root;
            if (real.startsWith(root) && Files.isRegularFile(real)) {
                requireClassPathInside(real, new HashSet<>());
                return root.relativize(real);
            }
        } catch (IOException missing) {
            // Refused below.
        }
        throw new UsageException("The router's folder has no file " + named
                + ". Name one inside it, with no .., no absolute path and no link that leads out.");
    }

    /** A jar's manifest can name more jars. */
    private void requireClassPathInside(Path file, Set<Path> seen) throws IOException {
        if (!seen.add(file)
                || !Files.isRegularFile(file)
                || file.toString().toLowerCase(Locale.ROOT).endsWith(".java")) {
            return;
        }
        try (JarFile jar = new JarFile(file.toFile())) {
            String entries = jar.getManifest() == null
                    ? null
                    : jar.getManifest().getMainAttributes().getValue(Attributes.Name.CLASS_PATH);
            for (String entry : Objects.toString(entries, "").split(" +")) {
                Path named = file.resolveSibling(Endpoint.decode(entry.replaceFirst("(?i)^file:", "")));
                if (!entry.isEmpty()
                        && (entry.matches("(?is)(?!file:)\\w+:.*")
                                || (Files.exists(named) && !named.toRealPath().startsWith(root)))) {
                    throw new UsageException("The Class-Path of " + root.relativize(file)
                            + " leads out of the router's folder. Put what it needs inside.");
                }
                requireClassPathInside(Files.exists(named) ? named.toRealPath() : named, seen);
            }
        }
    }
}
