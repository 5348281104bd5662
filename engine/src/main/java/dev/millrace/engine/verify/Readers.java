package dev.millrace.engine.verify;

import dev.millrace.sdk.source.Source;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** An open source, with the threads that read it for all tables. */
record Readers(Source source, ThreadPoolExecutor threads, int count, Link link) implements AutoCloseable {
    static Readers of(Source source, int wanted) {
        int count = Math.min(wanted, source.traits().readers());
        source.expectReaders(count);
        return new Readers(
                source,
                new ThreadPoolExecutor(
                        count,
                        count,
                        0,
                        TimeUnit.SECONDS,
                        new LinkedBlockingQueue<>(),
                        task -> new Thread(task, "millrace-read")),
                count,
                new Link(count));
    }

    @Override
    public void close() {
        threads.shutdown();
    }

    /** Lets more small tables be read at once. */
    void widen(int lanes) {
        threads.setMaximumPoolSize(Math.max(count, lanes));
        threads.setCorePoolSize(Math.max(count, lanes));
    }
}
