package dev.millrace.sql.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Consumer;
import java.util.function.Function;

/** A pool of sessions on one database, which connects only when it must. Threads may share it. */
public final class Sessions implements AutoCloseable {
    private final Driver driver;
    private final Deque<Connection> idle = new ConcurrentLinkedDeque<>();
    private final Set<Session> busy = ConcurrentHashMap.newKeySet();

    public Sessions(Driver driver) {
        this.driver = driver;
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
        if (!session.isBroken()) {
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
        disconnectIdle();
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
