package dev.millrace.sql.history;

import dev.millrace.sdk.batch.ByteSink;
import java.util.function.Consumer;

/** The ids of some of a feed's rows of history, in rising order, at about a byte each. */
final class Ids {
    private static final int DIGIT_BITS = 7;
    private static final int MORE = 1 << DIGIT_BITS;

    private final long feed;
    private final ByteSink steps = new ByteSink(64);
    private long last;
    private int size;

    Ids(long feed) {
        this.feed = feed;
    }

    long feed() {
        return feed;
    }

    int size() {
        return size;
    }

    void add(long id) {
        long step = id - last;
        for (; step >>> DIGIT_BITS != 0; step >>>= DIGIT_BITS) {
            steps.put((int) step | MORE);
        }
        steps.put((int) step);
        last = id;
        size++;
    }

    /** Hands them over so many at a time. */
    void inLots(int most, Consumer<long[]> taker) {
        byte[] bytes = steps.array();
        long id = 0;
        int at = 0;
        for (int done = 0; done < size; done += most) {
            long[] lot = new long[Math.min(most, size - done)];
            for (int index = 0; index < lot.length; index++) {
                int shift = 0;
                do {
                    id += (long) (bytes[at] & (MORE - 1)) << shift;
                    shift += DIGIT_BITS;
                } while (bytes[at++] < 0);
                lot[index] = id;
            }
            taker.accept(lot);
        }
    }
}
