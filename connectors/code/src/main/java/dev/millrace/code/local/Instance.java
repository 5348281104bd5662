package dev.millrace.code.local;

import static java.util.Objects.requireNonNull;

import dev.millrace.code.harvester.Setup;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.TransientException;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.Daemons;
import dev.millrace.sdk.internal.Spans;
import dev.millrace.sdk.internal.code.Code;
import dev.millrace.sdk.internal.code.CodeLoader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.SQLTransientException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A user's object, which is called on one thread of its own so that a call that hangs can be left behind. */
final class Instance {
    private static final long GLANCE_MILLIS = 100;
    private static final Duration TIME_TO_UNWIND = Duration.ofSeconds(1);
    private static final Duration TIME_TO_CLOSE = Duration.ofSeconds(5);
    private static final Object[] NO_ARGUMENTS = {};

    private final String label;
    private final Setup setup;
    private final CodeLoader loader;
    private final Class<?> type;
    private final Map<Signature, Method> methods;
    private final ExecutorService calls = Executors.newSingleThreadExecutor(this::newThread);
    // It is raised after "current" is set, which shows that to the thread that waits.
    private final AtomicLong begun = new AtomicLong();

    private Object current = "";
    private volatile Thread thread = new Thread(() -> {});
    private volatile @Nullable Object object;
    private volatile boolean abandoned;

    /** Loads the class, and runs none of it yet. */
    Instance(Code code, Setup setup) {
        this.setup = setup;
        label = code.label();
        loader = new CodeLoader(code);
        try {
            // The only class that there is, or that was chosen, is told what it lacks.
            boolean obvious = !code.chosen().isEmpty()
                    || code.classes().keySet().stream()
                                    .filter(name -> !name.contains("$"))
                                    .count()
                            == 1;
            type = loader.find(
                    each -> obvious
                            ? !code.chosen().isEmpty() || !each.getName().contains("$")
                            : Signature.isResembledBy(each),
                    "has a harvester's methods, such as tables and query");
            methods = Signature.allOf(type, label);
        } catch (NoClassDefFoundError lacking) {
            unload();
            throw new UsageException(
                    label + " needs the class " + lacking.getMessage() + ". Name its jar too: " + label
                            + ", CLASS, JAR.",
                    lacking);
        } catch (RuntimeException refused) {
            unload();
            throw refused;
        }
    }

    String label() {
        return label;
    }

    boolean has(Signature signature) {
        return methods.containsKey(signature);
    }

    void construct() {
        await(
                submit(() -> {
                    current = "its constructor";
                    Constructor<?> constructor = Signature.constructorOf(type).orElseThrow();
                    constructor.setAccessible(true);
                    object = constructor.newInstance(setup.connection(), setup.user(), setup.password());
                    return true;
                }),
                () -> {});
    }

    /** Queues work that may {@link #call} the object. */
    <T> Future<T> submit(Callable<T> work) {
        try {
            return calls.submit(work);
        } catch (RejectedExecutionException closed) {
            throw new CancellationException();
        }
    }

    @Nullable
    Object call(Signature signature) throws ReflectiveOperationException {
        return call(signature, NO_ARGUMENTS);
    }

    @Nullable
    Object call(Signature signature, Object... arguments) throws ReflectiveOperationException {
        current = signature;
        begun.lazySet(begun.getPlain() + 1);
        return requireNonNull(methods.get(signature)).invoke(object, arguments);
    }

    /** Waits for work as long as its calls keep returning, and runs {@code slow} if that is not at once. */
    <T> T await(Future<T> work, Runnable slow) {
        long seen = begun.get();
        for (long since = System.nanoTime(); !abandoned; slow.run()) {
            try {
                return work.get(GLANCE_MILLIS, TimeUnit.MILLISECONDS);
            } catch (TimeoutException notYet) {
                if (begun.get() != seen) {
                    seen = begun.get();
                    since = System.nanoTime();
                } else if (System.nanoTime() - since > setup.timeout().toNanos()) {
                    throw timedOut();
                }
            } catch (ExecutionException failure) {
                if (!abandoned) {
                    throw explain(requireNonNull(failure.getCause()));
                }
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
                abandon();
            }
        }
        throw new CancellationException();
    }

    /** Stops waiting for it, and asks it to stop. */
    void abandon() {
        abandoned = true;
        thread.interrupt();
    }

    /** Where in the user's code the JVM has been told to exit, if it has. */
    Optional<String> exitPlace() {
        // A thread inherits its maker's loader, which shows whose it is even if it has none of the user's frames.
        return Thread.getAllStackTraces().entrySet().stream()
                .filter(each -> Stream.of(each.getValue())
                        .anyMatch(frame -> frame.getClassName().equals("java.lang.Runtime")
                                && frame.getMethodName().equals("exit")))
                .filter(each -> loader.equals(each.getKey().getContextClassLoader())
                        || !placeIn(each.getValue()).isEmpty())
                .map(each -> placeIn(each.getValue()))
                .findFirst();
    }

    /** Calls its {@code close}, from another thread if its own is stuck, and says what went wrong with that. */
    Optional<String> close() {
        CountDownLatch reached = new CountDownLatch(1);
        FutureTask<Boolean> closed = new FutureTask<>(() -> {
            reached.countDown();
            return object != null && call(Signature.CLOSE) == null;
        });
        calls.execute(closed);
        calls.shutdown();
        try {
            if (!reached.await(TIME_TO_UNWIND.toMillis(), TimeUnit.MILLISECONDS)) {
                abandon();
                if (!reached.await(TIME_TO_UNWIND.toMillis(), TimeUnit.MILLISECONDS) && object != null) {
                    newThread(closed).start();
                }
            }
            closed.get(
                    (object == null ? Duration.ZERO : abandoned ? TIME_TO_CLOSE : setup.timeout()).toMillis(),
                    TimeUnit.MILLISECONDS);
            return Optional.empty();
        } catch (ExecutionException failure) {
            return Optional.of(explain(requireNonNull(failure.getCause())).getMessage());
        } catch (TimeoutException stuck) {
            return Optional.of("The harvester " + label + " did not return from close.")
                    .filter(made -> object != null);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return Optional.empty();
        } finally {
            unload();
        }
    }

    private MillraceException timedOut() {
        String message = "The harvester " + label + " did not return from " + current + " within "
                + Spans.format(setup.timeout()) + placeIn(thread.getStackTrace())
                + ". Check it for a hang, or allow more with the option timeout.";
        abandon();
        return new MillraceException(message);
    }

    private MillraceException explain(Throwable failure) {
        if (failure instanceof MillraceException own) {
            return own;
        }
        Throwable thrown =
                failure instanceof InvocationTargetException wrapper ? requireNonNull(wrapper.getCause()) : failure;
        String message = setup.hide("The harvester " + label + " failed in " + current + ": "
                + CodeLoader.describe(thrown, loader::owns) + ".");
        Throwable cause = MillraceException.copy(thrown, setup::hide);
        return thrown instanceof SQLTransientException
                ? new TransientException(message, cause)
                : new MillraceException(message, cause);
    }

    private String placeIn(StackTraceElement[] frames) {
        return Stream.of(frames)
                .filter(frame -> loader.owns(frame.getClassName()))
                .findFirst()
                .map(CodeLoader::placeOf)
                .orElse("");
    }

    private Thread newThread(Runnable work) {
        Thread made = Daemons.named("millrace-harvester").newThread(work);
        made.setContextClassLoader(loader);
        thread = made;
        return made;
    }

    private void unload() {
        try {
            loader.close();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
