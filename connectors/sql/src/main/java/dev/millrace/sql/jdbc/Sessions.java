package dev.millrace.sql.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;

/** A pool of sessions on one database, which connects only when it must. Threads may share it. */
public final class Sessions implements AutoCloseable {
    private static final long SURPLUS_NANOS = TimeUnit.SECONDS.toNanos(6);

    private static final long DISTANT_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

    private static final int MOST_LANES = 16;

    private final AtomicLong quickest = new AtomicLong(Long.MAX_VALUE);
    private final Driver driver;
    private final Deque<Idle> idle;
    private final BooleanSupplier leavesLast;
    private final Set<Session> busy = ConcurrentHashMap.newKeySet();

    private volatile boolean closed;
    private volatile int lanes;

    record Idle(Connection connection, long since) {}

    public Sessions(Driver driver) {
        this(driver, new ConcurrentLinkedDeque<>(), () -> true);
    }

    /** A pool that shares its idle connections, and on closing asks whether they are its own to close. */
    Sessions(Driver driver, Deque<Idle> idle, BooleanSupplier leavesLast) {
        this.driver = driver;
        this.idle = idle;
        this.leavesLast = leavesLast;
    }

    /** A session for the caller alone, which returns to the pool when closed. */
    public Session open() {
        Idle spare = idle.poll();
        try {
            Session session = new Session(this, driver, spare == null ? driver.connect() : spare.connection());
            busy.add(session);
            return session;
        } catch (SQLException failure) {
            throw driver.explain(failure);
        }
    }

    /** Works with a session outside any transaction. */
    public <T> T with(Function<Session, T> work) {
        try (Session session = open()) {
            return work.apply(session);
        }
    }

    /** Makes the pool's owner, and closes the pool if that fails. */
    public <T> T handTo(Function<Sessions, T> owner) {
        try {
            return owner.apply(this);
        } catch (RuntimeException failure) {
            close();
            throw failure;
        }
    }

    /** Works in one transaction, and commits it. */
    public void transact(Consumer<Session> work) {
        try (Session session = open()) {
            session.begin();
            work.accept(session);
            session.commit();
        }
    }

    /** Whether even its quickest statement has had to wait for the network. */
    public boolean isDistant() {
        return quickest.get() > DISTANT_NANOS && quickest.get() < Long.MAX_VALUE;
    }

    /** How many sessions may wait side by side. Most of the server's room is left to others, of whom the other end may be one. */
    public int lanes() {
        if (lanes == 0) {
            lanes = (int) Math.max(1, Math.min(MOST_LANES, with(driver::spareConnections) / 4));
        }
        return lanes;
    }

    void noteStatement(long nanos) {
        quickest.accumulateAndGet(nanos, Math::min);
    }

    /** Stops what the sessions in use are doing. New ones can still be opened. */
    public void interrupt() {
        List<Session> doomed;
        // All are marked first, so that none returns to the pool and is cut off under whoever tidies up.
        synchronized (busy) {
            doomed = List.copyOf(busy);
            doomed.forEach(Session::discard);
        }
        doomed.forEach(Session::interrupt);
    }

    void release(Session session) {
        synchronized (busy) {
            if (!busy.remove(session)) {
                return;
            }
        }
        if (closed) {
            disconnect(session.connection());
        } else if (!session.isBroken()) {
            idle.push(new Idle(session.connection(), System.nanoTime()));
            // The newest is always taken, so what a burst has left over sinks to the bottom.
            Idle oldest = idle.peekLast();
            if (oldest != null && System.nanoTime() - oldest.since() > SURPLUS_NANOS && idle.remove(oldest)) {
                disconnect(oldest.connection());
            }
        } else {
            disconnect(session.connection());
            // Whatever broke one connection has probably broken those that were waiting too.
            disconnectIdle();
        }
    }

    @Override
    public void close() {
        closed = true;
        busy.forEach(session -> {
            session.discard();
            release(session);
        });
        if (leavesLast.getAsBoolean()) {
            disconnectIdle();
        }
    }

    private void disconnectIdle() {
        for (Idle spare = idle.poll(); spare != null; spare = idle.poll()) {
            disconnect(spare.connection());
        }
    }

    private void disconnect(Connection connection) {
        try {
            driver.disconnect(connection);
        } catch (SQLException alreadyBroken) {
            // The server rolls back for a connection that is gone.
        }
    }
}
