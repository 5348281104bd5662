package dev.millrace.code.router;

import dev.millrace.code.protocol.Frames;
import dev.millrace.code.protocol.Protocol;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.TransientException;
import dev.millrace.sdk.internal.code.ChildJvm;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The router's end of the process that runs one client's harvester. */
final class Worker implements AutoCloseable {
    /** Enough for a call that hangs to be left, and for the class to be closed. */
    static final Duration TIME_TO_STOP = Duration.ofSeconds(10);

    private static final int OUT_OF_MEMORY = 3;

    private final String label;
    private final int megabytes;
    private final Process process;
    private final Frames frames;

    Worker(Path folder, String label, int megabytes) {
        this.label = label;
        this.megabytes = megabytes;
        ProcessBuilder builder = ChildJvm.of(WorkerMain.class, megabytes, "-XX:+ExitOnOutOfMemoryError")
                .directory(folder.toFile());
        builder.environment().remove(Protocol.TOKEN_VARIABLE);
        try {
            process = builder.start();
        } catch (IOException failure) {
            throw new TransientException(
                    "The router cannot start a process for " + label + ": " + failure.getMessage() + ".", failure);
        }
        frames = new Frames(process.getInputStream(), process.getOutputStream());
    }

    ByteSink ask(ByteSink request) {
        try {
            frames.write(request);
            ByteSink reply = frames.read(Protocol.LARGEST_REPLY);
            if (reply.size() == 0 || reply.array()[0] != '{') {
                throw new IOException("something else wrote to its standard output");
            }
            return reply;
        } catch (IOException broken) {
            String what = !ChildJvm.exitsWithin(process, Duration.ofSeconds(2))
                    ? "broke off: " + broken.getMessage() + ". Fix it"
                    : process.exitValue() == OUT_OF_MEMORY
                            ? "ran out of its " + megabytes
                                    + " MB of memory. Fix it, or give the router more with --memory"
                            : "exited or crashed, with status " + process.exitValue() + ". See the router's log";
            throw new MillraceException("The harvester " + label + " " + what + ".", broken);
        }
    }

    /** Has it close its harvester and end, and kills it and what it has started if it does not. From any thread. */
    @Override
    public void close() {
        List<ProcessHandle> offspring = process.descendants().toList();
        process.toHandle().destroy();
        // An interrupt must not cut this short.
        process.onExit()
                .completeOnTimeout(process, TIME_TO_STOP.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        process.destroyForcibly();
        offspring.forEach(ProcessHandle::destroyForcibly);
    }
}
