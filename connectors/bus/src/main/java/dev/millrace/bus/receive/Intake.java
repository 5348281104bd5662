package dev.millrace.bus.receive;

import dev.millrace.bus.broker.Arrival;
import dev.millrace.bus.broker.Broker;
import dev.millrace.bus.broker.Letter;
import dev.millrace.sdk.internal.Futures;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** A reader's messages, opened, in lots. It can get the next ones ready while the last are being committed. For one thread. */
final class Intake {
    private static final long MOST_BYTES_AHEAD =
            Math.min(12 << 20, Runtime.getRuntime().maxMemory() / 32);

    private final Broker.Reader reader;
    private final Function<Letter, Item> opener;
    private final Deque<Lot> ahead = new ArrayDeque<>();
    private long bytesAhead;
    private CompletableFuture<Boolean> reading = CompletableFuture.completedFuture(true);

    /** Some messages, and what each has turned out to be. */
    record Lot(List<Arrival> arrivals, List<Item> items) {
        long bytes() {
            return arrivals.stream()
                    .mapToLong(arrival -> 64L + arrival.letter().body().length)
                    .sum();
        }
    }

    Intake(Broker.Reader reader, Function<Letter, Item> opener) {
        this.reader = reader;
        this.opener = opener;
    }

    /** Empty if none comes in time. */
    Lot next(Duration patience) {
        if (ahead.isEmpty()) {
            return poll(patience);
        }
        bytesAhead -= ahead.element().bytes();
        return ahead.remove();
    }

    boolean isAtEnd() {
        return ahead.isEmpty() && reader.isAtEnd();
    }

    /** Reads on in another thread, until it has enough, during some work that leaves the broker and the opener alone. Call {@link #requireSound} next. */
    void during(Runnable work, BooleanSupplier enough) {
        AtomicBoolean done = new AtomicBoolean();
        reading = Futures.start("millrace-intake", () -> {
            while (!done.get() && bytesAhead < MOST_BYTES_AHEAD && !enough.getAsBoolean()) {
                Lot lot = poll(Duration.ZERO);
                if (lot.arrivals().isEmpty()) {
                    break;
                }
                ahead.add(lot);
                bytesAhead += lot.bytes();
            }
            return true;
        });
        try {
            work.run();
        } finally {
            done.set(true);
            Futures.settle(reading);
        }
    }

    /** Throws what reading ahead has failed with. Messages may have gone missing then, so no later one may be committed. */
    void requireSound() {
        Futures.join(reading);
    }

    private Lot poll(Duration patience) {
        List<Arrival> arrivals = reader.poll(patience);
        return new Lot(
                arrivals,
                arrivals.stream().map(arrival -> opener.apply(arrival.letter())).toList());
    }
}
