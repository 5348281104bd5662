package dev.millrace.engine.spread;

import static java.util.Objects.requireNonNull;

import dev.millrace.engine.flow.Flow;
import dev.millrace.engine.flow.Pace;
import dev.millrace.engine.flow.Workers;
import dev.millrace.engine.move.Control;
import dev.millrace.engine.move.Splits;
import dev.millrace.engine.move.Tally;
import dev.millrace.engine.plan.TablePlan;
import dev.millrace.sdk.internal.Futures;
import dev.millrace.sdk.source.Handover;
import dev.millrace.sdk.source.Scan;
import dev.millrace.sdk.source.ScanRequest;
import dev.millrace.sdk.source.SchemaChangedException;
import dev.millrace.sdk.source.Source;
import dev.millrace.sdk.source.Split;
import dev.millrace.sdk.state.Part;
import dev.millrace.sdk.target.Load;
import dev.millrace.sdk.target.LoadRequest;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One attempt's hold on the workers. Threads may share it. */
public final class Foreman implements Source.Others, AutoCloseable {
    /** How long a source's writers may be held up. */
    private static final Duration TIME_TO_FREEZE = Duration.ofSeconds(2);
    /** Each worker reads one while it writes another, and a third is ready for it. */
    private static final int SPLITS_PER_WORKER = 3;

    /** A message has room for no more. */
    private static final int MOST_FINGERPRINTS = 20_000;

    private final Workers workers;
    private final Flow flow;
    private final Control control;
    private final Consumer<String> notices;
    private final String attempt = UUID.randomUUID().toString();
    private volatile boolean engaged;

    /** A load that has begun. */
    public record Begun(TablePlan plan, ScanRequest asked, Scan scan, LoadRequest request, Load load, Tally tally) {}

    private record Answer(
            Split split, @Nullable Moved moved, @Nullable Throwable lost) {}

    public Foreman(Workers workers, Flow flow, Control control, Consumer<String> notices) {
        this.workers = workers;
        this.control = control;
        this.notices = notices;
        long rate = flow.pace().maxRate();
        this.flow = flow.with(new Pace(1, rate == Pace.UNLIMITED ? rate : Math.max(1, rate / workers.count())));
    }

    @Override
    public void join(String source) {
        engaged = true;
        Futures.join(workers.askEach(new Order.Join(attempt, flow, source)));
    }

    @Override
    public boolean freeze() {
        return Futures.join(workers.askEach(new Order.Freeze(attempt))
                .thenApply(all -> true)
                .completeOnTimeout(false, TIME_TO_FREEZE.toMillis(), TimeUnit.MILLISECONDS));
    }

    /** Has the workers stage every split, or returns false if the load is one for this process. */
    public boolean move(Begun begun, Splits splits) {
        // One split of unknown size would show no progress until its end.
        if (begun.request().small()
                || (splits.usefulThreads(2) == 1 && begun.scan().estimatedRows() == 0)
                || begun.asked().loaded().size() > MOST_FINGERPRINTS) {
            return false;
        }
        Optional<Handover> source = begun.scan().handover();
        if (source.isEmpty()) {
            return false;
        }
        if (begun.load().handover().isEmpty()) {
            notices.accept(begun.plan().name() + " takes its rows from a single writer, so one slot loads it.");
            return false;
        }
        engaged = true;
        String load = UUID.randomUUID().toString();
        Futures.join(workers.askEach(new Order.Brief(
                attempt,
                load,
                flow,
                begun.plan(),
                begun.asked(),
                source.get(),
                begun.request().withoutScope(),
                begun.load().handover().orElseThrow())));
        try (Control.Registration stop = control.onCancel(() -> drop(load))) {
            shareOut(begun, load, splits);
        } finally {
            drop(load);
        }
        return true;
    }

    @Override
    public void close() {
        if (engaged) {
            Futures.settle(workers.askEach(new Order.Leave(attempt)));
        }
    }

    /** It waits for every answer even after a failure, or a late split could land in the stage of the next try. */
    private void shareOut(Begun begun, String load, Splits splits) {
        Set<String> staged = begun.load().resumed().stream().map(Part::position).collect(Collectors.toSet());
        int window = Math.min(SPLITS_PER_WORKER * workers.count(), begun.load().writers());
        BlockingQueue<Answer> answers = new LinkedBlockingQueue<>();
        Deque<CompletableFuture<?>> asked = new ArrayDeque<>();
        int pending = 0;
        try {
            while (true) {
                Split split = pending < window ? splits.next(staged) : null;
                if (split != null) {
                    pending++;
                    asked.removeIf(CompletableFuture::isDone);
                    asked.add(workers.askAny(new Order.Move(load, split))
                            .whenComplete((moved, lost) -> answers.add(new Answer(split, (Moved) moved, lost))));
                } else if (pending-- > 0) {
                    accept(begun, answers.take());
                } else {
                    return;
                }
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        } finally {
            if (pending > 0) {
                drop(load);
            }
            asked.forEach(Futures::settle);
        }
    }

    private void accept(Begun begun, Answer answer) {
        Moved moved = answer.moved();
        if (moved == null) {
            throw Futures.unchecked(requireNonNull(answer.lost()));
        }
        moved.notices().forEach(notices);
        if (moved.failure() instanceof SchemaChangedException) {
            // The source that will describe the table again has to meet the value itself.
            begun.scan().read(answer.split(), rows -> {});
        }
        if (moved.failure() != null) {
            throw moved.failure();
        }
        control.charge(moved.part().read(), moved.bytes());
        begun.scan().readElsewhere(answer.split(), moved.part().read());
        begun.tally().add(moved.part(), moved.examples());
    }

    private void drop(String load) {
        CompletableFuture<?> unused = workers.askEach(new Order.Drop(load));
    }
}
