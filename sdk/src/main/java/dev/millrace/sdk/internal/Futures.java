package dev.millrace.sdk.internal;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.Supplier;

/** Work on other threads, and its failures. */
public final class Futures {
    private Futures() {}

    /** Starts work on a thread of its own. */
    public static <T> CompletableFuture<T> start(String thread, Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, task -> new Thread(task, thread).start());
    }

    /** Waits for a future to end, however it does. */
    public static void settle(CompletableFuture<?> future) {
        future.handle((result, failure) -> result).join();
    }

    /** A failure that was caught elsewhere, in a form that can be thrown here. */
    public static RuntimeException unchecked(Throwable failure) {
        return failure instanceof RuntimeException own ? own : new IllegalStateException(failure);
    }

    /** Waits for a future, and throws its own failure rather than a wrapper. */
    public static <T> T join(CompletableFuture<T> future) {
        try {
            return future.join();
        } catch (CompletionException wrapper) {
            throw wrapper.getCause() instanceof RuntimeException failure ? failure : wrapper;
        }
    }

    /** Does some work for each item on a few threads, and gives the answers, which throw what the work has. With one thread, the work is done only when its answer is taken. */
    public static <T, R> Function<T, R> sideBySide(int lanes, Collection<T> items, Function<T, R> work) {
        if (lanes == 1) {
            return work;
        }
        ExecutorService threads = Executors.newFixedThreadPool(lanes, Daemons.named("millrace-lane"));
        Map<T, CompletableFuture<R>> answers = new HashMap<>();
        items.forEach(item -> answers.computeIfAbsent(
                item, unasked -> CompletableFuture.supplyAsync(() -> work.apply(item), threads)));
        threads.shutdown();
        answers.values().forEach(Futures::settle);
        return item -> join(requireNonNull(answers.get(item)));
    }
}
