package dev.millrace.file.source;

import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.CancellationException;

/**
 * Lets only the oldest split that is being read go on to a large record, so that memory holds one of them rather than one
 * for each thread. The oldest never waits, so none can wait for ever. Threads may share it.
 */
final class Turns {
    private final NavigableSet<Integer> reading = new TreeSet<>();

    synchronized void enter(int split) {
        reading.add(split);
    }

    synchronized void await(int split) {
        try {
            while (reading.first() < split) {
                wait();
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }

    synchronized void leave(int split) {
        reading.remove(split);
        notifyAll();
    }
}
