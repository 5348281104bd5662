package dev.millrace.bench.program;

import dev.millrace.engine.flow.Side;
import dev.millrace.engine.open.Connectors;
import dev.millrace.engine.open.Opener;
import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.source.Scan;
import dev.millrace.sdk.source.ScanRequest;
import dev.millrace.sdk.source.Selection;
import dev.millrace.sdk.source.Source;
import dev.millrace.sdk.source.Split;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Infers a CSV file's types and parses it into batches. Arguments: the file, the threads, and a file for the answer. */
public final class ParseWithMillrace {
    private ParseWithMillrace() {}

    public static void main(String[] arguments) throws IOException {
        Stopwatch watch = new Stopwatch();
        try (Opener opener = new Opener(Connectors.installed(), notice -> {})) {
            Source source = opener.source(Side.of(arguments[0]));
            Selection selection = Selection.of(source.tables().get(0).name());
            List<Column> columns = source.describe(selection).columns();
            Scan scan = source.scan(new ScanRequest(selection, columns));
            Iterator<Split> splits = scan.splits().iterator();
            AtomicLongArray counts = new AtomicLongArray(columns.size());
            Runnable reader = () -> {
                for (Optional<Split> split = next(splits); split.isPresent(); split = next(splits)) {
                    scan.read(split.get(), rows -> count((Batch) rows, counts));
                }
            };
            Stream.generate(() -> CompletableFuture.runAsync(reader, task -> new Thread(task).start()))
                    .limit(Integer.parseInt(arguments[1]))
                    .toList()
                    .forEach(CompletableFuture::join);
            watch.finish(
                    arguments[2],
                    IntStream.range(0, columns.size()).mapToLong(counts::get).toArray());
        }
    }

    private static synchronized Optional<Split> next(Iterator<Split> splits) {
        return splits.hasNext() ? Optional.of(splits.next()) : Optional.empty();
    }

    private static void count(Batch batch, AtomicLongArray counts) {
        for (int column = 0; column < batch.width(); column++) {
            counts.addAndGet(column, batch.size() - batch.column(column).nullCount());
        }
    }
}
