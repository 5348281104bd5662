package dev.millrace.file.source;

import dev.millrace.file.disk.Data;
import dev.millrace.file.disk.DiskException;
import dev.millrace.file.disk.Spool;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;

/** The process's standard input, and named pipes. Each is read once, however often a source is opened on it. */
public final class Pipes {
    private final InputStream standardInput;
    private final Map<String, Spool> spools = new HashMap<>();

    public Pipes(InputStream standardInput) {
        this.standardInput = standardInput;
    }

    synchronized Data of(Location pipe, String name) {
        return spools.computeIfAbsent(pipe.identity(), unseen -> {
            try {
                return new Spool(
                        name,
                        pipe.isStandardInput()
                                ? standardInput
                                : new FileInputStream(pipe.path().toFile()));
            } catch (IOException failure) {
                throw new DiskException("read", pipe.path(), failure);
            }
        });
    }
}
