package dev.millrace.app.monitor;

import dev.millrace.app.show.Json;
import dev.millrace.code.protocol.Packet;
import dev.millrace.engine.disk.Replacement;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.Digests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file for each task's logbook. */
record Archive(Path folder) {
    /** One that cannot be read stops the console, since it may say that its task is paused. */
    Logbook load(String task) {
        Path file = fileOf(task);
        try {
            if (!Files.exists(file)) {
                return new Logbook();
            }
            Packet stored = Packet.read(ByteSink.of(Files.readAllBytes(file)));
            if (stored.number("format", 0) > Logbook.FORMAT) {
                throw new UsageException("it was written by a newer Millrace");
            }
            return Logbook.read(stored);
        } catch (IOException | RuntimeException failure) {
            throw new MillraceException(
                    "Cannot read the history of " + task + " in " + file + ": " + failure.getMessage()
                            + ". Upgrade Millrace, or remove the file to start a new history.",
                    failure);
        }
    }

    synchronized void save(String task, Logbook book) {
        try {
            Replacement.write(fileOf(task), Json.text(book.takeJson(task)));
        } catch (IOException failure) {
            throw Replacement.failed(fileOf(task), failure);
        }
    }

    synchronized void remove(String task) {
        try {
            Files.deleteIfExists(fileOf(task));
        } catch (IOException failure) {
            throw Replacement.failed(fileOf(task), failure);
        }
    }

    private Path fileOf(String task) {
        return folder.resolve(Digests.nameFor(task) + ".json");
    }
}
