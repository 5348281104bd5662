package dev.millrace.flink.job;

import dev.millrace.sdk.internal.Daemons;
import dev.millrace.sdk.internal.Futures;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Threads that neither keep a process alive nor hold up a task's end for long. */
final class Threads {
    /** Flink ends the whole TaskManager if a task takes three minutes to stop. */
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private Threads() {}

    static ScheduledExecutorService one(String name) {
        return Executors.newSingleThreadScheduledExecutor(work -> daemon(name, work));
    }

    static Thread daemon(String name, Runnable work) {
        Thread thread = Daemons.named(name).newThread(work);
        // Flink's own is a guard that fails once the job has ended.
        thread.setContextClassLoader(Threads.class.getClassLoader());
        return thread;
    }

    /** Does some things side by side, and gives up waiting for any that hangs. */
    static void awaitAWhile(Runnable... works) {
        Futures.settle(CompletableFuture.allOf(Stream.of(works)
                        .map(work -> CompletableFuture.runAsync(
                                work, task -> daemon("millrace-stop", task).start()))
                        .toArray(CompletableFuture<?>[]::new))
                .orTimeout(PATIENCE.toMillis(), TimeUnit.MILLISECONDS));
    }
}
