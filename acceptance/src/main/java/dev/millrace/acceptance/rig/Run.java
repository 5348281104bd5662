package dev.millrace.acceptance.rig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** One process of Millrace. */
public final class Run {
    private static final int LINES_SHOWN = 12;

    private final Process process;
    private final Path log;

    public Run(ProcessBuilder builder, Path log) {
        this.log = log;
        try {
            process = builder.redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** Waits for it. */
    public int status() {
        return process.onExit().join().exitValue();
    }

    /** On both its streams. */
    public String said() {
        try {
            return new String(Files.readAllBytes(log), UTF_8);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public void signal(String name) throws IOException {
        new ProcessBuilder("bash", "-c", "kill -" + name + " " + pid())
                .start()
                .onExit()
                .join();
    }

    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public String toString() {
        List<String> lines = said().lines().toList();
        return log
                + (isAlive() ? ", still running:" : ", status " + status() + ":")
                + lines.stream()
                        .skip(Math.max(0, lines.size() - LINES_SHOWN))
                        .map(line -> "\n  " + line)
                        .collect(joining());
    }
}
