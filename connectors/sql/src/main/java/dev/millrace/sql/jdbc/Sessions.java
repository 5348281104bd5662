package dev.millrace.sql.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;

/** A pool of sessions on one database, which connects only when it must. Threads may share it. */
public final class Sessions implements AutoCloseable {
    private static final int MOST_IDLE = 24;

    private final Driver driver;
    private final Deque<Connection> idle;
    private final BooleanSupplier leavesLast;
    private final Set<Session> busy = ConcurrentHashMap.newKeySet();

    public Sessions(Driver driver) {
        this(driver, new ConcurrentLinkedDeque<>(), () -> true);
    }

    /** A pool that shares its idle connections, and on closing asks whether they are its own to close. */
    Sessions(Driver driver, Deque<Connection> idle, BooleanSupplier leavesLast) {
        this.driver = driver;
        this.idle = idle;
        this.leavesLast = leavesLast;
    }

    /** A session for the caller alone, which returns to the pool when closed. */
    public Session open() {
        Connection connection = idle.poll();
        try {
            Session session = new Session(this, driver, connection == null ? driver.connect() : connection);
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
        if (!session.isBroken() && idle.size() >= MOST_IDLE) {
            disconnect(session.connection());
        } else if (!session.isBroken()) {
            idle.push(session.connection());
        } else {
            disconnect(session.connection());
            // Whatever broke one connection has probably broken those that were waiting too.
            disconnectIdle();
        }
    }

    @Override
    public void close() {
        busy.forEach(session -> {
            session.discard();
            release(session);
        });
        if (leavesLast.getAsBoolean()) {
            disconnectIdle();
        }
    }

    private void disconnectIdle() {
        for (Connection connection = idle.poll(); connection != null; connection = idle.poll()) {
            disconnect(connection);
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
