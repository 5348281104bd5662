package dev.millrace.engine.spread;

import static java.util.Objects.requireNonNull;

import dev.millrace.engine.move.Pipeline;
import dev.millrace.engine.move.Tally;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.internal.Futures;
import dev.millrace.sdk.source.Split;
import dev.millrace.sdk.state.Part;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One split on a worker. {@link #read} and {@link #write} are each called once, side by side, and throw nothing. */
public final class Shift {
    private final @Nullable Errand errand;
    private final Split split;
    private final CompletableFuture<Started> started = new CompletableFuture<>();

    private record Started(Pipeline.Trip trip, Tally tally) {}

    /** Takes no errand if its load has been dropped. */
    Shift(@Nullable Errand errand, Split split) {
        this.errand = errand;
        this.split = split;
    }

    public void read() {
        try {
            if (errand == null) {
                throw new CancellationException();
            }
            Tally tally = errand.newTally();
            Pipeline.Trip trip = errand.pipeline(tally).trip(split);
            started.complete(new Started(trip, tally));
            trip.read();
        } catch (RuntimeException | Error failure) {
            started.completeExceptionally(failure);
        }
    }

    public Moved write() {
        try {
            Started begun = Futures.join(started);
            begun.trip().write();
            return requireNonNull(errand).account(split, begun.tally());
        } catch (OutOfMemoryError exhausted) {
            return failed(new MillraceException(
                    "A worker ran out of memory, probably for a very large row. Give its TaskManager more heap for each slot.",
                    exhausted));
        } catch (RuntimeException failure) {
            return failed(failure);
        } catch (Error fault) {
            return failed(new IllegalStateException(fault));
        }
    }

    private Moved failed(RuntimeException failure) {
        return new Moved(new Part(split.position(), 0, 0, 0), 0, List.of(), List.of(), failure);
    }
}
