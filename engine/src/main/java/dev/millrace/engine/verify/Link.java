package dev.millrace.engine.verify;

import dev.millrace.sdk.source.RowHasher;

/** The network between here and a server. Threads may share it. */
final class Link {
    private static final int FIRST_PROBE_BYTES = 64 << 10;
    private static final int LAST_PROBE_BYTES = 4 << 20;
    private static final double PATIENCE_SECONDS = 0.1;

    private final int readers;
    private int nextProbeBytes = FIRST_PROBE_BYTES;
    private double bestBytesPerSecond;

    Link(int readers) {
        this.readers = readers;
    }

    /**
     * Whether each reader's share of it is below a speed. It downloads more and more until that proves the link faster or
     * takes long enough to go by, and remembers what it has seen.
     */
    synchronized boolean isSlowerThan(double bytesPerSecond, RowHasher server) {
        if (nextProbeBytes == FIRST_PROBE_BYTES) {
            // Connecting is not to be timed.
            server.download(FIRST_PROBE_BYTES);
        }
        while (bestBytesPerSecond < bytesPerSecond * readers && nextProbeBytes <= LAST_PROBE_BYTES) {
            long start = System.nanoTime();
            server.download(nextProbeBytes);
            double seconds = (System.nanoTime() - start) / 1e9;
            bestBytesPerSecond = Math.max(bestBytesPerSecond, nextProbeBytes / seconds);
            nextProbeBytes = seconds > PATIENCE_SECONDS ? Integer.MAX_VALUE : 4 * nextProbeBytes;
        }
        return bestBytesPerSecond < bytesPerSecond * readers;
    }
}
