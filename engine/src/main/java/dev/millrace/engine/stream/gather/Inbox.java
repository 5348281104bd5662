package dev.millrace.engine.stream.gather;

import static java.util.Objects.requireNonNull;

import dev.millrace.engine.flow.Flow;
import dev.millrace.engine.plan.TablePlan;
import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.Operation;
import dev.millrace.sdk.change.Change;
import dev.millrace.sdk.change.ChangeSink;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.state.Mode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Stands between the thread that reads changes and the one that applies them. While the target is busy, transactions
 * pile up in one segment, so a quiet source is applied at once and a busy one in bulk.
 */
public final class Inbox implements ChangeSink {
    // Up to four are in memory: one filling, its compacted copy, one waiting and one being applied.
    private static final long FULL_BYTES =
            Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 12);
    private static final long WORTHWHILE_BYTES = FULL_BYTES / 8;

    private static final Duration FOR_EVER = Duration.ofDays(36_500);

    private final Map<TableName, Lane> lanes = new HashMap<>();
    private final Mode mode;
    private final boolean bounded;
    private final boolean keepsDeleted;
    private final Consumer<String> notices;
    private final Map<TableName, String> reloads = new HashMap<>();

    // The reader has these to itself while it is in a transaction, and otherwise whoever holds the lock.
    private final List<Lane> filled = new ArrayList<>();
    private long bytes;
    private long locator;
    private Segment.@Nullable Mark mark;

    private boolean inTransaction;
    private @Nullable Segment sealed;
    private boolean ended;
    private @Nullable Throwable failure;
    private volatile boolean awaited;
    private volatile boolean stopped;

    /**
     * An inbox for some tables.
     *
     * @param bounded whether the reading ends at a position, and so goes on to find all tables that need loading again
     * @param outdated says, by the target's name, whether a table is about to be loaded anyway
     */
    public Inbox(
            List<TablePlan> plans,
            Flow flow,
            boolean bounded,
            Predicate<TableName> outdated,
            Consumer<String> notices) {
        this.bounded = bounded;
        this.notices = notices;
        mode = flow.rules().effectiveMode();
        keepsDeleted = flow.keepsDeleted();
        plans.forEach(plan -> lanes.put(plan.source().name(), new Lane(plan, outdated.test(plan.name()))));
    }

    @Override
    public TableSink table(TableName table) {
        return requireNonNull(lanes.get(table));
    }

    @Override
    public void truncated(TableName table) {
        if (mode == Mode.MIRROR && !requireNonNull(lanes.get(table)).outdated) {
            ChangeSink.super.truncated(table);
        }
    }

    /** A load cannot bring rows that have since been deleted, so whole transactions before it are handed over first. */
    @Override
    public void reload(TableName table, String reason) {
        Lane lane = requireNonNull(lanes.get(table));
        if (lane.outdated) {
            notices.accept("Some changes to " + lane.plan.name() + " cannot be read, because " + reason
                    + ". Rows that they wrote will be missing if they have since been deleted.");
            return;
        }
        boolean between = !inTransaction;
        enter();
        if (between && mark != null) {
            seal(mark);
        }
        reloads.putIfAbsent(lane.plan.name(), reason);
    }

    @Override
    public boolean wantsMark() {
        return inTransaction && (awaited || keepsDeleted || bytes >= FULL_BYTES / 2 || !reloads.isEmpty());
    }

    @Override
    public void mark(String position, Instant time) {
        if (!reloads.isEmpty()) {
            if (!bounded) {
                throw new ReloadException(reloads);
            }
            return;
        }
        Segment.Mark reached = new Segment.Mark(position, time);
        if (inTransaction && bytes >= (awaited ? WORTHWHILE_BYTES : FULL_BYTES / 2)) {
            seal(reached);
            reached = null;
        }
        synchronized (this) {
            throwIfStopped();
            mark = reached;
            inTransaction = false;
            if (awaited) {
                notifyAll();
            }
            // Without a pause, a reader that has more at hand would be back in a transaction before the other woke.
            await(() -> !awaited || mark == null || sealed != null, FOR_EVER);
        }
    }

    /** Tells of the end of the reading, and of its failure if it had one. */
    public synchronized void end(@Nullable Throwable thrown) {
        failure = reloads.isEmpty() ? thrown : new ReloadException(reloads);
        ended = true;
        notifyAll();
    }

    /** The next segment, unless none comes in time or the reading is over. What was marked comes before a failure. */
    public synchronized Optional<Segment> take(Duration patience) {

        awaited = true;
        try {
            await(() -> isReady() || ended, patience);
            Segment next = sealed != null ? sealed : isReady() ? compact(mark) : null;
            sealed = null;
            if (next == null && failure != null) {
                throw failure instanceof RuntimeException unchecked
                        ? unchecked
                        : new MillraceException(
                                failure instanceof OutOfMemoryError
                                        ? "Out of memory, probably for a very large row. Allow more with JAVA_OPTS=-Xmx2g."
                                        : failure.toString(),
                                failure);
            }
            return Optional.ofNullable(next);
        } finally {
            awaited = false;
            notifyAll();
        }
    }

    /** Whether the reading has reached its goal, and all has been taken. */
    public synchronized boolean isOver() {
        return ended && failure == null && !isReady();
    }

    /** Makes both threads' calls throw. */
    public synchronized void stop() {
        stopped = true;
        notifyAll();
    }

    private boolean isReady() {
        return sealed != null || (mark != null && !inTransaction);
    }

    private void enter() {
        if (!inTransaction) {
            synchronized (this) {
                inTransaction = true;
            }
        }
    }

    private void seal(Segment.@Nullable Mark end) {
        Segment segment = compact(end);
        synchronized (this) {
            await(() -> sealed == null, FOR_EVER);
            if (reloads.isEmpty()) {
                sealed = segment;
                awaited = false;
                notifyAll();
            }
        }
    }

    private Segment compact(Segment.@Nullable Mark end) {
        List<Segment.Delta> deltas = new ArrayList<>();
        locator += 2 * Operation.PATCH_REACH;
        for (Lane lane : filled) {
            Buffer buffer = requireNonNull(lane.buffer);
            lane.buffer = null;
            deltas.add(new Segment.Delta(
                    lane.plan, new Compaction(lane.plan, mode, buffer).batches(() -> locator++), buffer.rows()));
        }
        filled.clear();
        bytes = 0;
        mark = null;
        return new Segment(deltas, end);
    }

    private void await(BooleanSupplier ready, Duration patience) {
        long deadline = System.nanoTime() + patience.toNanos();
        try {
            while (!stopped && !ready.getAsBoolean() && deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
            throwIfStopped();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }

    private void throwIfStopped() {
        if (stopped) {
            throw new CancellationException();
        }
    }

    private final class Lane implements TableSink {
        private final TablePlan plan;
        private final boolean outdated;
        private @Nullable Buffer buffer;

        Lane(TablePlan plan, boolean outdated) {
            this.outdated = outdated;
            this.plan = plan;
        }

        @Override
        public Batch batch() {
            return buffer().batch();
        }

        @Override
        public void unchanged(int column) {
            buffer().leaveUnchanged(column);
        }

        /** A delete may be the first half of a move, so a segment ends after one only if it must. */
        @Override
        public void end(Change change) {
            bytes += buffer().end(change);
            long most = awaited ? WORTHWHILE_BYTES : FULL_BYTES;
            if (bytes >= (change == Change.DELETE ? most + most / 4 : most)) {
                seal(null);
            }
        }

        private Buffer buffer() {
            enter();
            if (buffer == null) {
                buffer =
                        new Buffer(plan.readColumns().stream().map(Column::type).toList());
                filled.add(this);
            }
            return buffer;
        }
    }
}
