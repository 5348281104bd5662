package dev.millrace.engine.cursor;

import dev.millrace.engine.plan.TablePlan;
import dev.millrace.sdk.source.CursorColumn;
import dev.millrace.sdk.source.CursorRange;
import dev.millrace.sdk.source.Scan;
import dev.millrace.sdk.source.ScanRequest;
import dev.millrace.sdk.state.Mode;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads for an append, which takes each row once and so only up to a settled value. The rows just behind the position
 * and those without a cursor are counted, and compared with the target if there are more than last time.
 */
final class AppendReading implements Reading {
    private final Tracking table;
    private final @Nullable Standing last;
    private final Standing next;
    private final Lacking lacking;
    private final boolean slipped;

    /** Finds which rows of a range the target lacks. */
    interface Lacking {
        Scan among(Function<ScanRequest, Scan> part, TablePlan plan, ScanRequest request);
    }

    /** Takes null for {@code last} if the target has none of the source's rows. */
    AppendReading(Tracking table, @Nullable Standing last, Standing risen, Ceiling ceiling, Lacking lacking) {
        this.table = table;
        this.last = last;
        this.lacking = lacking;
        CursorColumn column = table.column();
        boolean moved = last == null || last.rows() == Standing.UNCOUNTED || last.isBelow(risen.value());
        BigDecimal from = !moved
                ? risen.from()
                : column.doubt().isEmpty()
                        ? column.highest(risen.behind(), Tracking.RECENT_ROWS).orElse(null)
                        : null;
        // The new count comes first, so that a row which it takes in is in the old one too.
        long rows = column.count(watched(risen.counted(from, 0)));
        // The target may have rows up to the ceiling, so it is compared until a position has got that far.
        boolean unsure = last != null
                && last.rows() == Standing.UNCOUNTED
                && !last.isBelow(risen.value())
                && risen.isBelow(ceiling.value());
        next = risen.counted(unsure ? null : from, unsure ? Standing.UNCOUNTED : rows);
        slipped = last != null
                && last.rows() != Standing.UNCOUNTED
                && (moved ? column.count(watched(last)) : rows) > last.rows();
    }

    @Override
    public String position() {
        return table.text(next);
    }

    @Override
    public Scan scan(TablePlan plan, ScanRequest request, KnownRejects rejects) {
        CursorRange settled = next.behind().withNulls();
        if (last == null) {
            return table.column().scan(request, settled);
        }
        CursorRange fresh = last.isBelow(next.value()) ? next.behind().above(last.value()) : CursorRange.NOTHING;
        List<Scan> parts = new ArrayList<>();
        if (last.rows() == Standing.UNCOUNTED && !plan.startsEmpty()) {
            parts.add(lacking(settled, plan, request));
        } else if (last.rows() == Standing.UNCOUNTED) {
            parts.add(table.column().scan(request, fresh.withNulls()));
        } else {
            if (slipped) {
                parts.add(lacking(watched(last), plan, request));
            }
            parts.add(table.column().scan(request, fresh));
        }
        return new ChangedRows(Mode.APPEND, plan, parts, null, rejects);
    }

    private Scan lacking(CursorRange range, TablePlan plan, ScanRequest request) {
        return lacking.among(part -> table.column().scan(part, range), plan, request);
    }

    private static CursorRange watched(Standing standing) {
        return (standing.from() == null ? standing.behind() : standing.behind().atLeast(standing.from())).withNulls();
    }
}
