package dev.millrace.engine.cursor;

import static java.util.Objects.requireNonNull;

import dev.millrace.engine.flow.Flow;
import dev.millrace.engine.flow.Pace;
import dev.millrace.engine.move.Control;
import dev.millrace.engine.open.Connectors;
import dev.millrace.engine.open.Opener;
import dev.millrace.engine.plan.TablePlan;
import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.internal.Futures;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.source.CursorRange;
import dev.millrace.sdk.target.RepeatedKeys;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;

/**
 * Finds a large mirror's deletes by reading keys and cursors at both ends, which spares staging them all. Any doubt, such
 * as a row out of step or a value that the target spells otherwise, only leads to that staging.
 */
record KeyComparison(Flow flow, Connectors connectors, String sourceSystem, Control control) {
    private static final long LARGE_ROWS = 20_000;
    private static final int MOST_CHANGES = 250_000;

    /** The target's rows that are neither kept nor changed, with the columns of {@link KeptKeys#names}; empty if in doubt. */
    Optional<List<Batch>> gone(TablePlan plan, KeptKeys kept, CursorRange changed) {
        if (kept.estimatedRows() < LARGE_ROWS || flow.pace().maxRate() != Pace.UNLIMITED) {
            return Optional.empty();
        }
        LongStream.Builder written = LongStream.builder();
        AtomicLong changes = new AtomicLong();
        kept.readOthers(changed, batch -> {
            if (changes.addAndGet(batch.size()) <= MOST_CHANGES) {
                LongStream.of(Sketch.hashes(batch, plan.key().size())).forEach(written);
            }
        });
        return changes.get() > MOST_CHANGES
                ? Optional.empty()
                : compare(plan, kept, written.build().sorted().toArray());
    }

    private Optional<List<Batch>> compare(TablePlan plan, KeptKeys kept, long[] written) {
        try (Opener opener = new Opener(connectors, notice -> {});
                Control.Registration stop = control.onCancel(opener::cancel)) {
            Sketch inSource = new Sketch();
            Sketch inTarget = new Sketch();
            CompletableFuture<StoredKeys> reading = Futures.start("millrace-keys", () -> {
                StoredKeys stored = StoredKeys.of(opener.readBack(flow.target()), plan, kept.names(), sourceSystem);
                stored.read(batch -> add(batch, plan.key().size(), written, inTarget));
                return stored;
            });
            try {
                kept.readAll(batch ->
                        LongStream.of(Sketch.hashes(batch, batch.width())).forEach(inSource::add));
            } finally {
                Futures.settle(reading);
            }
            return reading.isCompletedExceptionally()
                    ? Optional.empty()
                    : inTarget.surplusOver(inSource)
                            .filter(surplus -> surplus.length == 0 || deletesExactly(plan))
                            .flatMap(reading.join()::find);
        }
    }

    private static void add(Batch batch, int keyColumns, long[] written, Sketch sketch) {
        long[] keys = Sketch.hashes(batch, keyColumns);
        long[] hashes = Sketch.hashes(batch, batch.width());
        for (int row = 0; row < keys.length; row++) {
            if (Arrays.binarySearch(written, keys[row]) < 0) {
                sketch.add(hashes[row]);
            }
        }
    }

    /** Whether a key names one row at both ends, with no collation or filter to ask about. */
    private static boolean deletesExactly(TablePlan plan) {
        return plan.selection().filter() == null
                && plan.repeatedKeys(false) == RepeatedKeys.IMPOSSIBLE
                && requireNonNull(plan.existing()).table().key().equals(plan.key())
                && plan.key().stream()
                        .map(name ->
                                plan.table().column(name).orElseThrow().type().kind())
                        .noneMatch(kind -> kind == Kind.TEXT || kind == Kind.NATIVE);
    }
}
