package dev.millrace.file.parse;

import dev.millrace.sdk.parser.Worker;
import dev.millrace.sdk.schema.Column;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;

/** The parsers and chunkers that are at work for one source. Threads may share it. */
public final class Workers {
    private final Set<Worker> active = Collections.synchronizedSet(Collections.newSetFromMap(new IdentityHashMap<>()));
    private volatile boolean cancelled;

    /** Uses a worker, and destroys it whatever happens. */
    <T> T use(Worker worker, List<Column> columns, Supplier<T> work) {
        try (Use use = new Use(worker, columns)) {
            checkCancelled();
            return work.get();
        }
    }

    void checkCancelled() {
        if (cancelled) {
            throw new CancellationException();
        }
    }

    public void cancel() {
        cancelled = true;
        for (Worker worker : active.toArray(new Worker[0])) {
            worker.cancel();
        }
    }

    private final class Use implements AutoCloseable {
        private final Worker worker;
        private final List<Column> columns;

        Use(Worker worker, List<Column> columns) {
            this.worker = worker;
            this.columns = columns;
            active.add(worker);
        }

        @Override
        public void close() {
            active.remove(worker);
            worker.destroy(columns);
        }
    }
}
