package dev.millrace.flink.client;

import dev.millrace.flink.wire.Commission;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.code.Jars;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.zip.Deflater;

/** The user's jars inside one more, so that they travel with a job and yet are not on its class path. */
final class Trunk implements AutoCloseable {
    private final Path file;
    private final List<Commission.Copy> copies = new ArrayList<>();

    Trunk(List<String> places) {
        try {
            file = Files.createTempFile("millrace-luggage", ".jar");
            try (JarOutputStream out =
                    new JarOutputStream(new BufferedOutputStream(Files.newOutputStream(file)), new Manifest())) {
                out.setLevel(Deflater.NO_COMPRESSION);
                for (String place : places) {
                    add(Path.of(place), out);
                }
            } catch (IOException failure) {
                close();
                throw failure;
            }
        } catch (IOException failure) {
            throw new UsageException(
                    "Cannot pack " + failure.getMessage() + " for the cluster. Check the path.", failure);
        }
    }

    Path file() {
        return file;
    }

    List<Commission.Copy> copies() {
        return copies;
    }

    @Override
    public void close() {
        boolean unused = file.toFile().delete();
    }

    private void add(Path place, JarOutputStream out) throws IOException {
        boolean folder = Files.isDirectory(place);
        Map<String, Long> modified = new TreeMap<>();
        for (Path each : folder ? Jars.in(place) : List.of(place)) {
            String name = String.valueOf(each.getFileName());
            out.putNextEntry(new JarEntry(Commission.Copy.resource(copies.size(), name)));
            Files.copy(each, out);
            modified.put(name, each.toFile().lastModified());
        }
        copies.add(new Commission.Copy(folder, modified));
    }
}
