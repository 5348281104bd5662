package dev.millrace.agent;

import dev.millrace.engine.feed.handler.HandlerConnector;
import dev.millrace.engine.flow.Side;
import dev.millrace.engine.open.Connectors;
import dev.millrace.sdk.error.UsageException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks, each on a thread of its own. It changes nothing global, and leaves no thread behind once it is closed.
 *
 * <pre>{@code
 * Task copy = Task.of("copy", Flow.of(Side.of("postgres://app@db/shop"), Side.of("sqlite:shop.db")));
 * try (Agent agent = new Agent(List.of(copy), new AgentListener() {}).start()) {
 *     ...
 * }
 * }</pre>
 */
public final class Agent implements AutoCloseable {
    // Tasks that all start at once would go on meeting at every interval.
    private static final Duration STAGGER = Duration.ofMillis(25);

    private final Connectors connectors;
    private final AgentListener listener;
    private final Map<Object, Thread> threads = new ConcurrentHashMap<>();
    private final CountDownLatch closed = new CountDownLatch(1);
    private volatile List<Runner> runners = List.of();
    private boolean begun;
    private boolean serving;

    /** An agent with the connectors on the class path. */
    public Agent(List<Task> tasks, AgentListener listener) {
        this(tasks, Connectors.installed(), listener);
    }

    /** Checks the tasks and compiles their handlers, and starts nothing. */
    public Agent(List<Task> tasks, Connectors connectors, AgentListener listener) {
        this.connectors = connectors;
        this.listener = listener;
        update(tasks);
    }

    /** Starts the schedules, and returns this agent at once. */
    public synchronized Agent start() {
        begin();
        serving = true;
        serveNew();
        return this;
    }

    /** Runs each task one time instead, in order, with those that read a queue last. It returns how they went. */
    public List<TaskStatus> runOnce() {
        Thread thread = new Thread(
                () -> runners.stream()
                        .sorted(Comparator.comparing(this::readsQueue))
                        .forEach(Runner::once),
                "millrace-agent");
        synchronized (this) {
            begin();
            thread.start();
            threads.put(this, thread);
        }
        join(thread);
        return status();
    }

    /** Makes these its tasks. Those that have changed or gone are stopped at a safe point first, and the others are not disturbed. */
    public synchronized void update(List<Task> tasks) {
        if (tasks.stream().map(Task::name).distinct().count() < tasks.size()) {
            throw new UsageException("Two tasks have one name. Give each its own.");
        }
        Map<String, Runner> old = runners.stream()
                .collect(Collectors.toMap(runner -> runner.task().name(), runner -> runner));
        List<Runner> next =
                tasks.stream().map(task -> succeed(old.get(task.name()), task)).toList();
        stop(runners.stream().filter(runner -> !next.contains(runner)).toList());
        runners = next;
        serveNew();
    }

    public List<TaskStatus> status() {
        return runners.stream().map(Runner::status).toList();
    }

    /** Its tasks, to pause, resume or run by hand. */
    public List<Steering> tasks() {
        return List.copyOf(runners);
    }

    /** Waits until it has been closed, and all its tasks have stopped. */
    public void await() {
        try {
            closed.await();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Stops every task at a safe point, and waits for that. It must not be called by a handler or a listener. */
    @Override
    public synchronized void close() {
        serving = false;
        stop(runners);
        threads.values().forEach(Agent::join);
        closed.countDown();
    }

    private void begin() {
        if (begun) {
            throw new IllegalStateException("An agent runs only once");
        }
        begun = true;
    }

    private Runner succeed(@Nullable Runner old, Task task) {
        Runner runner = new Runner(task, connectors, listener);
        if (old != null
                && old.task().flows().equals(task.flows())
                && old.code().equals(runner.code())
                && old.task().follows() == task.follows()
                && old.task().schedule().toString().equals(task.schedule().toString())) {
            return old;
        }
        if (old != null && old.isPaused()) {
            runner.pause();
        }
        return runner;
    }

    private void serveNew() {
        int started = 0;
        for (Runner runner : serving ? runners : List.<Runner>of()) {
            if (!threads.containsKey(runner)) {
                Instant start = Instant.now().plus(STAGGER.multipliedBy(started++));
                threads.put(runner, spawn(runner, () -> runner.serve(start)));
            }
        }
    }

    private void stop(List<Runner> some) {
        some.stream().map(runner -> spawn(runner, runner::stop)).toList().forEach(Agent::join);
        some.stream().map(threads::remove).filter(Objects::nonNull).forEach(Agent::join);
    }

    private boolean readsQueue(Runner runner) {
        Side source = runner.task().flows().get(0).source();
        return connectors.find(source.endpoint()).isQueue() && !HandlerConnector.isHandler(source);
    }

    private static Thread spawn(Runner runner, Runnable work) {
        Thread thread = new Thread(work, "millrace-task-" + runner.task().name());
        thread.start();
        return thread;
    }

    private static void join(Thread thread) {
        try {
            thread.join();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
