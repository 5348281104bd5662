package dev.millrace.sql.jdbc.silence;

import dev.millrace.sdk.internal.Daemons;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Gives each open socket a tick every second, on one thread that lives only while there are any. */
final class Watchdog {
    static final Watchdog INSTANCE = new Watchdog();

    private final Set<WatchedSocket> sockets = new HashSet<>();
    private @Nullable ScheduledExecutorService clock;

    synchronized void add(WatchedSocket socket) {
        sockets.add(socket);
        if (clock == null) {
            clock = Executors.newSingleThreadScheduledExecutor(Daemons.named("millrace-watchdog"));
            Future<?> unused = clock.scheduleWithFixedDelay(this::tick, 1, 1, TimeUnit.SECONDS);
        }
    }

    synchronized void remove(WatchedSocket socket) {
        if (sockets.remove(socket) && sockets.isEmpty() && clock != null) {
            clock.shutdown();
            clock = null;
        }
    }

    private synchronized List<WatchedSocket> sockets() {
        return List.copyOf(sockets);
    }

    private void tick() {
        for (WatchedSocket socket : sockets()) {
            try {
                socket.tick();
            } catch (IOException | RuntimeException broken) {
                // The others must still be watched.
            }
        }
    }
}
