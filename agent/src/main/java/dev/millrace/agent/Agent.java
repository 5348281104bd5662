package dev.millrace.agent;

import dev.millrace.engine.feed.handler.HandlerConnector;
import dev.millrace.engine.flow.Side;
import dev.millrace.engine.open.Connectors;
import dev.millrace.sdk.error.UsageException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;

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
    private final List<Runner> runners;
    private final List<Thread> threads = new CopyOnWriteArrayList<>();
    private final AtomicBoolean begun = new AtomicBoolean();

    /** An agent with the connectors on the class path. */
    public Agent(List<Task> tasks, AgentListener listener) {
        this(tasks, Connectors.installed(), listener);
    }

    /** Checks the tasks and compiles their handlers, and starts nothing. */
    public Agent(List<Task> tasks, Connectors connectors, AgentListener listener) {
        if (tasks.stream().map(Task::name).distinct().count() < tasks.size()) {
            throw new UsageException("Two tasks have one name. Give each its own.");
        }
        this.connectors = connectors;
        runners = tasks.stream()
                .map(task -> new Runner(task, connectors, listener))
                .toList();
    }

    /** Starts the schedules, and returns this agent at once. */
    public synchronized Agent start() {
        begin();
        for (Runner runner : runners) {
            Instant start = Instant.now().plus(STAGGER.multipliedBy(threads.size()));
            threads.add(spawn(runner, () -> runner.serve(start)));
        }
        return this;
    }

    /** Runs each task one time instead, in order, with those that read a queue last. It returns how they went. */
    public List<TaskStatus> runOnce() {
        synchronized (this) {
            begin();
            Thread thread = new Thread(
                    () -> runners.stream()
                            .sorted(Comparator.comparing(this::readsQueue))
                            .forEach(Runner::once),
                    "millrace-agent");
            thread.start();
            threads.add(thread);
        }
        await();
        return status();
    }

    public List<TaskStatus> status() {
        return runners.stream().map(Runner::status).toList();
    }

    /** Waits until it has been closed, and all its tasks have stopped. */
    public void await() {
        threads.forEach(Agent::join);
    }

    /** Stops every task at a safe point, and waits for that. It must not be called by a handler or a listener. */
    @Override
    public synchronized void close() {
        runners.stream().map(runner -> spawn(runner, runner::stop)).toList().forEach(Agent::join);
        await();
    }

    private void begin() {
        if (begun.getAndSet(true)) {
            throw new IllegalStateException("An agent runs only once");
        }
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
