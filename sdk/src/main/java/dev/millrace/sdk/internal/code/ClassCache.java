package dev.millrace.sdk.internal.code;

import static java.util.Objects.requireNonNull;

import dev.millrace.sdk.connector.Context;
import dev.millrace.sdk.internal.Digests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** What source files have compiled to, as a zip each in the user's cache. Where that cannot be used, they are compiled each time. */
final class ClassCache {
    private ClassCache() {}

    /** The classes for a key that stands for all that they depend on. */
    static Map<String, byte[]> get(String key, Supplier<Map<String, byte[]>> compile) {
        Path file = Context.usersFolder("XDG_CACHE_HOME", ".cache")
                .resolve("classes")
                .resolve(Digests.nameFor(key) + ".zip");
        return read(file).orElseGet(() -> {
            Map<String, byte[]> classes = compile.get();
            write(classes, file);
            return classes;
        });
    }

    private static Optional<Map<String, byte[]>> read(Path file) {
        try (ZipFile zip = new ZipFile(file.toFile())) {
            Map<String, byte[]> classes = new TreeMap<>();
            for (ZipEntry entry : Collections.list(zip.entries())) {
                classes.put(entry.getName(), zip.getInputStream(entry).readAllBytes());
            }
            return Optional.of(classes);
        } catch (IOException missingOrDamaged) {
            return Optional.empty();
        }
    }

    private static void write(Map<String, byte[]> classes, Path file) {
        try {
            // A temporary file is its owner's alone, and code may hold secrets.
            Path draft = Files.createTempFile(Files.createDirectories(requireNonNull(file.getParent())), "", ".tmp");
            try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(draft))) {
                for (Map.Entry<String, byte[]> entry : classes.entrySet()) {
                    zip.putNextEntry(new ZipEntry(entry.getKey()));
                    zip.write(entry.getValue());
                }
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException unwritable) {
            // The next run compiles it again.
        }
    }
}
