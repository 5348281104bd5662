package dev.millrace.app.cli;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** While open, turns Ctrl-C or SIGTERM into a request to stop, and holds the JVM until the work has tidied up. */
final class Interruption implements AutoCloseable {
    /** What a run needs to cut its connections, once its own patience has ended. */
    static final Duration TIME_TO_CUT = Duration.ofSeconds(5);

    private final CountDownLatch closed = new CountDownLatch(1);
    private final Thread hook;

    Interruption(Runnable stop, Duration patience) {
        this(stop, patience, () -> {});
    }

    /** One that runs {@code givingUp} if the work has not tidied up in time. */
    Interruption(Runnable stop, Duration patience, Runnable givingUp) {
        hook = new Thread(() -> {
            // In its own thread, since stopping may have to wait for a server that does not answer.
            new Thread(stop).start();
            try {
                if (!closed.await(patience.toMillis(), TimeUnit.MILLISECONDS)) {
                    givingUp.run();
                }
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
            }
        });
        Runtime.getRuntime().addShutdownHook(hook);
    }

    @Override
    public void close() {
        closed.countDown();
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException shuttingDown) {
            // The hook is running, and has just been let go.
        }
    }
}
