package dev.millrace.sql.target;

import static java.util.Objects.requireNonNull;

import dev.millrace.sdk.internal.Futures;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.target.Staged;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The threads that index large tables while they are still hidden, shared by all of a target's publications. */
final class Crew implements AutoCloseable {
    // Below this a transaction of its own costs more than the work.
    private static final long LARGE_ROWS = 10_000;

    private final Database database;
    private int size = 1;
    private @Nullable ExecutorService threads;

    Crew(Database database) {
        this.database = database;
    }

    synchronized void resize(int count) {
        size = count;
    }

    /** Does for the large ones among some new tables what can be done side by side. Publishing does the rest. */
    void prepare(List<Staged> all) {
        Map<TableName, SqlLoad> hidden = new LinkedHashMap<>();
        List<SqlLoad> large = new ArrayList<>();
        for (Staged staged : all.stream()
                .sorted(Comparator.comparingLong(Staged::rows).reversed())
                .toList()) {
            SqlLoad load = (SqlLoad) staged.load();
            if (load.route() == Route.RENAME && load.directSession() == null) {
                hidden.put(load.request().table().name(), load);
                if (staged.rows() >= LARGE_ROWS) {
                    large.add(load);
                }
            }
        }
        if (large.isEmpty() || database.tables().traits().writers() == 1) {
            return;
        }
        Set<TableName> involved = new HashSet<>();
        for (SqlLoad load : large) {
            involved.add(load.request().table().name());
            load.request().structure().foreignKeys().forEach(key -> involved.add(key.parent()));
        }
        hidden.keySet().retainAll(involved);
        runAll(hidden.values().stream()
                .flatMap(load -> load.construction().earlyIndexing(load.hidden()).stream()
                        .<Runnable>map(job -> () -> load.define(job)))
                .toList());
        UnaryOperator<TableName> places =
                name -> requireNonNull(hidden.get(name)).hidden();
        List<Runnable> validations = new ArrayList<>();
        // One table at a time, since adding a key locks both of its tables.
        for (SqlLoad load : large) {
            if (!load.request().structure().foreignKeys().isEmpty()) {
                load.define(session -> load.construction()
                        .link(session, hidden::containsKey, places)
                        .forEach(key -> validations.add(
                                () -> load.define(other -> load.construction().validate(other, key, places)))));
            }
        }
        runAll(validations);
    }

    /** Waits for all, even after a failure, so that none is still at work on a table that is being dropped. */
    private void runAll(List<Runnable> jobs) {
        Futures.join(CompletableFuture.allOf(jobs.stream()
                .map(job -> CompletableFuture.runAsync(job, threads()))
                .toArray(CompletableFuture<?>[]::new)));
    }

    private synchronized ExecutorService threads() {
        if (threads == null) {
            threads = Executors.newFixedThreadPool(size, task -> new Thread(task, "millrace-index"));
        }
        return threads;
    }

    @Override
    public synchronized void close() {
        if (threads != null) {
            threads.shutdown();
        }
    }
}
