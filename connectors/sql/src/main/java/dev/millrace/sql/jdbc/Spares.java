package dev.millrace.sql.jdbc;

import dev.millrace.sdk.connector.Endpoint;
import dev.millrace.sdk.connector.Options;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The idle connections of all open pools that reach one database alike, so that an agent's many quiet flows need only a
 * few between them. They are closed with the last such pool. Threads may share it.
 */
public final class Spares {
    private final Map<List<Object>, Shelf> shelves = new HashMap<>();

    private static final class Shelf {
        final Deque<Sessions.Idle> idle = new ConcurrentLinkedDeque<>();
        int pools;
    }

    /** A pool that shares with those which have the same purpose, endpoint and options. */
    public synchronized Sessions pool(String purpose, Endpoint endpoint, Options options, Driver driver) {
        List<Object> key = List.of(purpose, endpoint.text(), options.given());
        Shelf shelf = shelves.computeIfAbsent(key, unseen -> new Shelf());
        shelf.pools++;
        AtomicBoolean open = new AtomicBoolean(true);
        return new Sessions(driver, shelf.idle, () -> open.getAndSet(false) && leave(key, shelf));
    }

    private synchronized boolean leave(List<Object> key, Shelf shelf) {
        shelf.pools--;
        return shelf.pools == 0 && shelves.remove(key, shelf);
    }
}
