package dev.millrace.sdk.internal.code;

import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.connector.Surroundings;
import dev.millrace.sdk.internal.Daemons;
import java.io.File;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A process for a user's code, which can then crash, exit or fill its memory alone. It talks over its standard streams. */
public final class ChildJvm {
    private ChildJvm() {}

    /** Prepares one with this class path, a heap of so many megabytes, and this process's standard error. */
    public static ProcessBuilder of(Class<?> main, int megabytes, String... options) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx" + megabytes + "m",
                "-XX:MaxMetaspaceSize=" + Math.max(64, megabytes) + "m",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                // Standard output is for the wire, and a crash leaves no files.
                "-Xlog:disable",
                "-XX:+DisplayVMOutputToStderr",
                "-XX:+SuppressFatalErrorMessage"));
        command.addAll(List.of(options));
        command.addAll(List.of(
                "-cp",
                Stream.of(Surroundings.current().classPath().split(File.pathSeparator))
                        .map(entry -> new File(entry).getAbsolutePath())
                        .collect(joining(File.pathSeparator)),
                main.getName()));
        return new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
    }

    /** In the child: keeps the user's code off the wire, and ends the process when its parent's ends. */
    public static void settleIn() {
        System.setIn(InputStream.nullInputStream());
        System.setOut(System.err);
        // Code in an endless loop would never notice that its pipes had closed.
        ProcessHandle.current()
                .parent()
                .ifPresent(parent -> Daemons.start("millrace-orphan", () -> {
                    parent.onExit().join();
                    System.exit(0);
                }));
    }

    public static boolean exitsWithin(Process process, Duration time) {
        try {
            return process.waitFor(time.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
