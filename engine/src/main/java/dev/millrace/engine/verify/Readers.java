package dev.millrace.engine.verify;

import dev.millrace.sdk.source.Source;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** An open source, with the threads that read it for all tables. */
record Readers(Source source, ExecutorService threads, int count, Link link) implements AutoCloseable {
    static Readers of(Source source, int wanted) {
        int count = Math.min(wanted, source.traits().readers());
        source.expectReaders(count);
        return new Readers(
                source,
                Executors.newFixedThreadPool(count, task -> new Thread(task, "millrace-read")),
                count,
                new Link(count));
    }

    @Override
    public void close() {
        threads.shutdown();
    }
}
