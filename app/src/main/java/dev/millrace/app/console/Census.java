package dev.millrace.app.console;

import dev.millrace.engine.replay.Reasons;
import dev.millrace.sdk.internal.Futures;
import dev.millrace.sdk.state.StateStore;
import dev.millrace.sdk.state.TableState;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * The ids of one table's rejects by their reason. A reason quotes its value, so no database can group by it. They are
 * counted once, in the background, and pages are then fetched by id. Threads may share it.
 */
final class Census {
    private static final int PAGE = 20_000;
    private static final int MOST_REASONS = 100;
    private static final String OTHERS = "other reasons";

    private final Map<String, Ids> groups = new LinkedHashMap<>();
    private final long expected;
    private final CompletableFuture<?> counting;
    private volatile boolean unwanted;

    private static final class Ids {
        long[] all = new long[8];
        int size;
    }

    /** Starts counting, with a store that {@code lending} lends for as long as that takes. */
    Census(TableState table, Consumer<Consumer<StateStore>> lending) {
        expected = table.rejects();
        counting = Futures.start("millrace-census", () -> {
            lending.accept(store -> count(store, table));
            return true;
        });
    }

    /** Whether it can still stand for a table. A page that lacks some of its rejects shows the rest. */
    boolean suits(TableState table) {
        return expected == table.rejects() && !counting.isCompletedExceptionally();
    }

    void giveUp() {
        unwanted = true;
    }

    /** Says whether all are counted by then, and throws what counting has. */
    boolean finishesWithin(Duration time) {
        return Futures.join(
                counting.thenApply(done -> true).completeOnTimeout(false, time.toMillis(), TimeUnit.MILLISECONDS));
    }

    /** The commonest first. */
    synchronized Map<String, Integer> counts() {
        Map<String, Integer> counts = new LinkedHashMap<>();
        groups.entrySet().stream()
                .sorted(Comparator.comparingInt(group -> -group.getValue().size))
                .forEach(group -> counts.put(group.getKey(), group.getValue().size));
        return counts;
    }

    synchronized List<Long> ids(String reason, long from, int most) {
        Ids ids = groups.getOrDefault(reason, new Ids());
        return Arrays.stream(ids.all, (int) Math.min(from, ids.size), (int) Math.min(from + most, ids.size))
                .boxed()
                .toList();
    }

    /** The group that a reject is in, or would be. */
    synchronized String groupOf(String reason) {
        return among(Reasons.kindOf(reason));
    }

    private String among(String kind) {
        return groups.size() < MOST_REASONS || groups.containsKey(kind) ? kind : OTHERS;
    }

    private void count(StateStore store, TableState table) {
        long after = -1;
        for (int size = PAGE; size == PAGE && !unwanted; ) {
            Map<Long, String> page = store.reasons(table.flow(), table.table(), after, PAGE);
            for (Map.Entry<Long, String> reject : page.entrySet()) {
                after = reject.getKey();
                add(after, Reasons.kindOf(reject.getValue()));
            }
            size = page.size();
        }
    }

    private synchronized void add(long id, String kind) {
        Ids ids = groups.computeIfAbsent(among(kind), unseen -> new Ids());
        if (ids.size == ids.all.length) {
            ids.all = Arrays.copyOf(ids.all, 2 * ids.size);
        }
        ids.all[ids.size++] = id;
    }
}
