package dev.millrace.engine.cursor;

import dev.millrace.engine.plan.TablePlan;
import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.source.CursorColumn;
import dev.millrace.sdk.source.CursorRange;
import dev.millrace.sdk.source.Scan;
import dev.millrace.sdk.source.ScanRequest;
import dev.millrace.sdk.state.Mode;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads for a mirror or a merge, in which a row may be delivered early or twice. */
final class KeyedReading implements Reading {
    // A row can be written again under the value that it has, which no count shows.
    private static final int FEW_TIES = 100;

    private final Tracking table;
    private final Mode mode;
    private final @Nullable Standing last;
    private final Standing next;
    private final Supplier<Depth> depth;
    private final KeyComparison comparison;
    private final boolean readsTies;
    private final @Nullable CursorRange recent;
    private volatile boolean merged;

    /** How far a run looks beyond the rows that have changed. */
    enum Depth {
        CHANGES,
        COMPARED_KEYS,
        STAGED_KEYS,
        ROWS
    }

    /** Takes null for {@code last} to read every row. */
    KeyedReading(
            Tracking table,
            Mode mode,
            @Nullable Standing last,
            Standing risen,
            Ceiling ceiling,
            Supplier<Depth> depth,
            KeyComparison comparison) {
        this.comparison = comparison;
        this.table = table;
        this.mode = mode;
        this.last = last;
        this.depth = depth;
        // Values that have gone from the top may be given out again.
        BigDecimal value = risen.value() == null || ceiling.value() == null
                ? risen.value()
                : risen.value().min(ceiling.value());
        value = value == null || risen.since() == null ? value : value.max(risen.since());
        next = risen.at(value, risen.pending()).counted(null, ties(value));
        BigDecimal old = last == null ? null : last.value();
        if (last == null || old == null || !last.behind().contains(old)) {
            readsTies = false;
            recent = null;
            return;
        }
        long ties = value != null && value.compareTo(old) == 0 ? next.rows() : ties(old);
        readsTies = ties <= FEW_TIES || ties > last.rows();
        recent = mode == Mode.MERGE && table.column().doubt().isEmpty()
                ? last.behind()
                        .above(table.column()
                                .highest(last.behind(), Tracking.RECENT_ROWS)
                                .orElse(last.since()))
                : null;
    }

    @Override
    public String position() {
        return table.text(next);
    }

    @Override
    public Scan scan(TablePlan plan, ScanRequest request, KnownRejects rejects) {
        merged = false;
        CursorColumn column = table.column();
        CursorRange any = CursorRange.VALUES.withNulls();
        boolean reshaped = plan.changesColumns();
        BigDecimal old = last == null ? null : last.value();
        if (last == null || old == null || reshaped || plan.startsEmpty() || depth.get() == Depth.ROWS) {
            Scan all = column.scan(request, mode == Mode.MIRROR ? any : any.above(next.since()));
            return mode == Mode.MIRROR || rejects.isEmpty()
                    ? all
                    : new ChangedRows(mode, plan, List.of(all), null, rejects);
        }
        CursorRange newer = readsTies ? any.atLeast(old) : any.above(old);
        List<Scan> changed = List.of(column.scan(request, newer));
        CursorRange checked =
                mode == Mode.MIRROR ? CursorRange.VALUES : Objects.requireNonNullElse(recent, last.behind());
        boolean checks = (depth.get() != Depth.CHANGES || recent != null)
                && last.behind().contains(old);
        KeptKeys kept = checks
                ? new KeptKeys(table, plan, readsTies ? checked.below(old) : checked.atMost(old), rejects)
                : null;
        OtherKeys others = kept;
        if (kept != null && mode == Mode.MIRROR && depth.get() == Depth.COMPARED_KEYS && rejects.isEmpty()) {
            Optional<List<Batch>> gone = comparison.gone(plan, kept, newer);
            if (gone.isPresent()) {
                others = gone.get().isEmpty() ? null : new GoneKeys(kept, gone.get());
            }
        }
        merged = others == null;
        return new ChangedRows(merged ? Mode.MERGE : mode, plan, changed, others, rejects);
    }

    /** Whether the last scan was a mirror's, and yet named no keys to keep. */
    boolean skippedKeys() {
        return mode == Mode.MIRROR && merged;
    }

    private long ties(@Nullable BigDecimal value) {
        return value == null
                ? 0
                : table.column().count(CursorRange.VALUES.atLeast(value).atMost(value));
    }
}
