package dev.millrace.app.monitor;

import static java.util.Objects.requireNonNull;

import dev.millrace.agent.Activity;
import dev.millrace.agent.Agent;
import dev.millrace.agent.AgentListener;
import dev.millrace.agent.Steering;
import dev.millrace.agent.Task;
import dev.millrace.agent.TaskStatus;
import dev.millrace.engine.flow.Notices;
import dev.millrace.engine.open.Connectors;
import dev.millrace.engine.run.Report;
import dev.millrace.engine.run.Retries;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.internal.Daemons;
import dev.millrace.sdk.state.Counts;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Keeps up with an agent's tasks, so that a page or a scrape is answered from memory. */
public final class Monitor implements AgentListener, AutoCloseable {
    private static final long PROBE_NANOS = TimeUnit.SECONDS.toNanos(30);
    // However much a target is asked, that takes at most this part of the time.
    private static final int REST_PER_PROBE = 50;
    private static final long SAVE_NEWS_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final long SAVE_ALL_NANOS = TimeUnit.MINUTES.toNanos(5);

    private final Prober prober;
    private final @Nullable Archive archive;
    private final UnaryOperator<String> hiding;
    private final Consumer<String> warnings;
    private final Map<String, Watched> watched = new ConcurrentHashMap<>();
    private final Set<Object> probing = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(Daemons.named("millrace-monitor"));
    private final ExecutorService probes = Executors.newFixedThreadPool(4, Daemons.named("millrace-monitor"));
    private volatile Supplier<List<Steering>> tasks = List::of;
    private long sampledAt = Instant.now().getEpochSecond();

    /** All that is known of one task besides its status. */
    private static final class Watched {
        final Logbook book;
        volatile Findings findings = Findings.NONE;
        volatile long probeDue = System.nanoTime();
        volatile long restsUntil = System.nanoTime();
        volatile long rowsPerSecond;
        long savedAt = System.nanoTime() - SAVE_NEWS_NANOS;
        long rowsAtTick;
        long rowsSinceSample;

        Watched(Logbook book) {
            this.book = book;
        }
    }

    /**
     * Prepares one, which starts with {@link #watch}.
     *
     * @param history the folder for what outlasts a restart; null to keep nothing
     * @param hiding takes secrets out of what is kept
     */
    public Monitor(
            Connectors connectors, @Nullable Path history, UnaryOperator<String> hiding, Consumer<String> warnings) {
        prober = new Prober(connectors);
        archive = history == null ? null : new Archive(history);
        this.hiding = hiding;
        this.warnings = new Notices(warnings);
    }

    /** Pauses the tasks that were left paused, so the agent must not have started. */
    public void watch(Agent agent) {
        agent.tasks().stream().filter(task -> of(task.task()).book.isPaused()).forEach(Steering::pause);
        tasks = agent::tasks;
        ScheduledFuture<?> unused = timer.scheduleAtFixedRate(this::tick, 0, 1, TimeUnit.SECONDS);
    }

    /** Problems first. */
    public List<Health> all() {
        return tasks.get().stream()
                .map(this::health)
                .sorted(Comparator.comparing(Health::grade)
                        .thenComparing(each -> each.task().name()))
                .toList();
    }

    public Health health(Steering task) {
        Watched own = of(task.task());
        Activity activity = task.activity();
        own.book.learn(task, activity);
        // After a restart, only the target may know.
        Instant stored = own.findings.publishedAt().orElse(null);
        Instant reached = Optional.ofNullable(own.book.reached()).orElse(stored);
        Duration lag = reached == null
                ? null
                : Collections.max(List.of(Duration.ZERO, Duration.between(reached, Instant.now())));
        return new Health(
                task.task(),
                task.status(),
                activity,
                own.findings,
                Optional.ofNullable(own.book.lastSuccess()).orElse(stored),
                lag,
                own.rowsPerSecond,
                task.isPaused());
    }

    public Logbook logbook(Task task) {
        return of(task).book;
    }

    /** Notes what an operator has done, so that a crash cannot undo a pause. */
    public void steered(Steering task, String what) {
        of(task.task()).book.add(Event.of(Event.Kind.STEERED, what));
        health(task);
        save(task.task());
    }

    /** Drops the history of a task that has been removed, since another may get its name. */
    public void forget(String task) {
        watched.remove(task);
        if (archive != null) {
            archive.remove(task);
        }
    }

    /** Asks a task's target again now. */
    public void refresh(Task task) {
        probe(List.of(task));
    }

    @Override
    public void ran(Task task, Report report) {
        Watched own = of(task);
        Counts counts = report.total();
        boolean busy = counts.isEventful();
        boolean stopped = report.failures().stream().anyMatch(CancellationException.class::isInstance);
        if (busy || stopped || report.failures().isEmpty()) {
            own.book.add(Event.of(
                    stopped ? Event.Kind.STOPPED : busy ? Event.Kind.RAN : Event.Kind.IDLE,
                    report.duration(),
                    counts,
                    ""));
        }
        if (counts.rejected() > 0
                || (counts.read() > 0
                        && (own.findings.rejects() > 0
                                || own.findings.tables().isEmpty()
                                || own.findings.receipts() != null))) {
            own.probeDue = System.nanoTime();
        }
    }

    @Override
    public void failed(Task task, Throwable failure) {
        add(task, Event.Kind.of(failure), MillraceException.describe(failure));
    }

    @Override
    public void retrying(Task task, String message) {
        add(task, Event.Kind.OUTAGE, Retries.reasonIn(message));
    }

    @Override
    public void notice(Task task, String message) {
        if (message.startsWith(Retries.NOTICE)) {
            retrying(task, message);
        } else {
            add(task, Event.Kind.NOTICE, message);
        }
    }

    public void add(Task task, Event.Kind kind, @Nullable String text) {
        of(task).book.add(Event.of(kind, hiding.apply(String.valueOf(text))));
    }

    @Override
    public void close() {
        timer.shutdown();
        probes.shutdownNow();
        all().forEach(each -> warning(() -> save(each.task())));
    }

    private Watched of(Task task) {
        return watched.computeIfAbsent(
                task.name(), name -> new Watched(archive == null ? new Logbook() : archive.load(name)));
    }

    private void tick() {
        long second = Instant.now().getEpochSecond();
        long sinceSample = second / Logbook.SAMPLE_SECONDS == sampledAt / Logbook.SAMPLE_SECONDS
                ? 0
                : Math.max(1, second - sampledAt);
        sampledAt = sinceSample > 0 ? second : sampledAt;
        Map<Object, List<Task>> due = new HashMap<>();
        for (Steering task : tasks.get()) {
            warning(() -> {
                Watched own = of(task.task());
                measure(own, health(task), second, sinceSample);
                long now = System.nanoTime();
                if (now - own.probeDue >= 0 && now - own.restsUntil >= 0) {
                    due.computeIfAbsent(Prober.targetOf(task.task()), target -> new ArrayList<>())
                            .add(task.task());
                }
                if (now - own.savedAt > (own.book.hasNews() ? SAVE_NEWS_NANOS : SAVE_ALL_NANOS)) {
                    own.savedAt = now;
                    save(task.task());
                }
            });
        }
        due.forEach((target, some) -> {
            if (probing.add(target)) {
                probes.execute(() -> {
                    warning(() -> probe(some));
                    probing.remove(target);
                });
            }
        });
    }

    private static void measure(Watched own, Health health, long second, long sinceSample) {
        long rows = health.activity().rows();
        // A task that has been replaced counts from nothing.
        long added = rows < own.rowsAtTick ? rows : rows - own.rowsAtTick;
        own.rowsAtTick = rows;
        own.rowsSinceSample += added;
        // Rows come in batches, so the rate is smoothed for as long as a run lasts.
        own.rowsPerSecond = health.status().state() != TaskStatus.State.RUNNING
                ? 0
                : own.rowsPerSecond == 0 ? added : (own.rowsPerSecond + added) / 2;
        if (sinceSample > 0) {
            own.book.sample(new Logbook.Sample(
                    second - second % Logbook.SAMPLE_SECONDS,
                    (own.rowsSinceSample + sinceSample - 1) / sinceSample,
                    health.lag() == null ? -1 : health.lag().toSeconds()));
            own.rowsSinceSample = 0;
        }
    }

    private void probe(List<Task> some) {
        long start = System.nanoTime();
        some.forEach(task -> of(task).probeDue = start + PROBE_NANOS);
        Map<String, Findings> found =
                prober.probe(some, name -> watched.getOrDefault(name, new Watched(new Logbook())).findings);
        long end = System.nanoTime();
        for (Task task : some) {
            of(task).findings = requireNonNull(found.get(task.name()));
            // The first answers are slow for loading drivers, and should not put off the first that has news.
            of(task).restsUntil = end
                    + (of(task).findings.tables().isEmpty()
                            ? 0
                            : Math.min(REST_PER_PROBE * (end - start), 4 * PROBE_NANOS));
        }
    }

    private void save(Task task) {
        if (archive != null) {
            archive.save(task.name(), of(task).book);
        }
    }

    /** Watching must go on whatever fails. */
    private void warning(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException failure) {
            warnings.accept("warning: " + MillraceException.describe(failure));
        }
    }
}
