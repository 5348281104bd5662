package dev.millrace.engine.verify;

import dev.millrace.sdk.source.RowHasher;
import org.jspecify.annotations.Nullable;

/** The network between here and a server. */
final class Link {
    // Hashing takes a server longer than sending does. It pays when each reader's share of the link is below this.
    private static final double BREAK_EVEN_BYTES_PER_SECOND = 40e6;
    private static final int FIRST_PROBE_BYTES = 64 << 10;
    private static final int LAST_PROBE_BYTES = 4 << 20;
    private static final double PATIENCE_SECONDS = 0.1;

    private final int readers;
    private @Nullable Boolean slow;

    Link(int readers) {
        this.readers = readers;
    }

    /** Tries the link through the first hasher that it is given, and keeps the answer. */
    synchronized boolean isSlow(RowHasher server) {
        if (slow == null) {
            slow = probe(server);
        }
        return slow;
    }

    /** Downloads more and more, until that proves the link fast or takes long enough to go by. */
    private boolean probe(RowHasher server) {
        // Connecting is not to be timed.
        server.download(FIRST_PROBE_BYTES);
        for (int bytes = FIRST_PROBE_BYTES; bytes <= LAST_PROBE_BYTES; bytes *= 4) {
            long start = System.nanoTime();
            server.download(bytes);
            double seconds = (System.nanoTime() - start) / 1e9;
            if (bytes / seconds > BREAK_EVEN_BYTES_PER_SECOND * readers) {
                return false;
            }
            if (seconds > PATIENCE_SECONDS) {
                break;
            }
        }
        return true;
    }
}
