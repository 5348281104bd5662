package dev.millrace.file;

import dev.millrace.file.disk.Locations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;

/** Gives each property a temporary folder, which jqwik has no annotation for. */
abstract class PropertiesInAFolder {
    Path folder;

    @BeforeProperty
    void makeFolder() throws IOException {
        folder = Files.createTempDirectory("millrace");
    }

    @AfterProperty
    void removeFolder() throws IOException {
        for (Path file : Locations.list(folder, "*")) {
            Files.delete(file);
        }
        Files.delete(folder);
    }
}
