package dev.millrace.engine.harvest.fetch;

import static java.util.Objects.requireNonNull;

import dev.millrace.engine.harvest.model.Branch;
import dev.millrace.engine.move.Control;
import dev.millrace.engine.move.Enough;
import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.internal.values.Equalities;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.source.Emitter;
import dev.millrace.sdk.source.Lookup;
import dev.millrace.sdk.source.Scan;
import dev.millrace.sdk.source.ScanRequest;
import dev.millrace.sdk.source.SchemaChangedException;
import dev.millrace.sdk.source.Source;
import dev.millrace.sdk.source.Split;
import dev.millrace.sdk.state.Reject;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One branch's reading of its source. Threads may share it, and take turns where the source has few readers. */
final class Tap {
    private final Branch branch;
    private final Source source;
    private final Semaphore turns;
    private final Control control;
    private final ScanRequest request;
    private final @Nullable BiPredicate<Batch, Integer> where;

    /** Takes a {@code where} for a source that has no filters of its own. */
    Tap(Branch branch, Source source, Semaphore turns, Control control, ScanRequest request, Equalities where) {
        this.branch = branch;
        this.source = source;
        this.turns = turns;
        this.control = control;
        this.request = request;
        this.where = where.terms().isEmpty() ? null : where.test(request.columns());
    }

    List<Column> columns() {
        return request.columns();
    }

    Optional<Lookup> lookup(List<String> by) {
        return source.lookup(request, by);
    }

    /** Gives up to so many of its rows to a consumer that may read the same source. */
    void stream(long most, Consumer<Rows> consumer) {
        Scan scan = source.scan(request);
        AtomicLong left = new AtomicLong(most);
        for (Iterator<Split> splits = scan.splits().iterator(); left.get() > 0 && splits.hasNext(); ) {
            Split split = splits.next();
            shelve(emitter -> scan.read(split, emitter), left, consumer);
        }
    }

    /** The same for the rows of one read. */
    void shelve(Consumer<Emitter> reading, AtomicLong left, Consumer<Rows> consumer) {
        try (Shelf shelf = new Shelf(request.types())) {
            try {
                read(reading, batch -> {
                    long wanted = left.getAndAdd(-batch.size());
                    shelf.add(
                            wanted < batch.size()
                                    ? batch.select(
                                            IntStream.range(0, (int) wanted).toArray())
                                    : batch);
                    if (wanted <= batch.size()) {
                        throw new Enough();
                    }
                });
            } catch (Enough expected) {
                // The rest is not wanted.
            }
            shelf.drain(batch -> consumer.accept(Rows.of(batch)));
        }
    }

    void readAll(Consumer<Batch> consumer) {
        Scan scan = source.scan(request);
        scan.splits().forEach(split -> read(emitter -> scan.read(split, emitter), consumer));
    }

    /** A document without one of its rows would pass for whole, so a row that cannot be read stops the harvest. */
    void read(Consumer<Emitter> reading, Consumer<Batch> consumer) {
        turns.acquireUninterruptibly();
        try {
            control.throwIfCancelled();
            reading.accept(rows -> {
                control.throwIfCancelled();
                Batch all = (Batch) rows;
                Batch batch = where == null
                        ? all
                        : all.keeping(
                                row -> where.test(all, row),
                                IntStream.range(0, all.width()).toArray());
                batch.rejections().values().stream().findFirst().ifPresent(why -> {
                    throw new MillraceException("A row cannot be read, so nothing was published: "
                            + (why.record() == null
                                    ? why.reason()
                                    : new Reject(requireNonNull(why.record()), null, why.reason(), ""))
                            + ". Correct it, or leave out its row or its column.");
                });
                if (batch.size() > 0) {
                    consumer.accept(batch);
                }
            });
        } catch (SchemaChangedException outgrown) {
            throw outgrown;
        } catch (MillraceException failure) {
            throw failure.reworded(branch::placed);
        } finally {
            turns.release();
        }
    }
}
