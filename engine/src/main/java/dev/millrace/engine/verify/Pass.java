package dev.millrace.engine.verify;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.source.Emitter;
import dev.millrace.sdk.source.Split;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One reading of a table, at both ends at once. The first failure stops it. */
final class Pass {
    private final Job job;
    private final TableName table;
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    Pass(Job job, TableName table) {
        this.job = job;
        this.table = table;
    }

    /** Works on every split, and returns or throws once no thread is reading any more. */
    void run(List<Feed> feeds, BiConsumer<Feed, Split> work) {
        job.gauge()
                .startPass(
                        table,
                        feeds.stream()
                                .mapToLong(feed -> feed.scan().estimatedRows())
                                .sum());
        List<Iterator<Split>> splits =
                feeds.stream().map(feed -> feed.scan().splits().iterator()).toList();
        List<CompletableFuture<Void>> workers = new ArrayList<>();
        for (int index = 0; index < feeds.size(); index++) {
            Feed feed = feeds.get(index);
            Iterator<Split> own = splits.get(index);
            for (int thread = 0; thread < feed.readers().count(); thread++) {
                workers.add(CompletableFuture.runAsync(
                        () -> drain(own, split -> work.accept(feed, split)),
                        feed.readers().threads()));
            }
        }
        workers.forEach(CompletableFuture::join);
        job.control().throwIfCancelled();
        Throwable thrown = failure.get();
        if (thrown instanceof RuntimeException unchecked) {
            throw unchecked;
        }
        if (thrown instanceof Error error) {
            throw error;
        }
    }

    /** Counts rows as read, and throws if the pass has stopped. */
    void advance(long rows) {
        job.gauge().add(table, rows);
        if (failure.get() != null || job.control().isCancelled()) {
            throw new CancellationException();
        }
    }

    /** An emitter that keeps to the pass. */
    Emitter emitter(Consumer<Batch> consumer) {
        return rows -> {
            advance(rows.size());
            consumer.accept((Batch) rows);
        };
    }

    private void drain(Iterator<Split> splits, Consumer<Split> work) {
        try {
            for (Split split = next(splits); split != null; split = next(splits)) {
                advance(0);
                work.accept(split);
            }
        } catch (RuntimeException | Error thrown) {
            failure.compareAndSet(null, thrown);
        }
    }

    private static @Nullable Split next(Iterator<Split> splits) {
        synchronized (splits) {
            return splits.hasNext() ? splits.next() : null;
        }
    }
}
