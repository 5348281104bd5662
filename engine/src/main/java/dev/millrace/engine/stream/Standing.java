package dev.millrace.engine.stream;

import dev.millrace.engine.plan.ColumnPlan;
import dev.millrace.engine.plan.TablePlan;
import dev.millrace.sdk.change.Capture;
import dev.millrace.sdk.state.Published;
import dev.millrace.sdk.target.ExistingTable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a table needs before changes can keep it in step.
 *
 * @param reason why it is loaded again, as the end of a sentence; empty if that goes without saying
 */
record Standing(Need need, String reason) {
    enum Need {
        NOTHING,
        /** Its rows are right, and only its definition and its recorded shape are out of date. */
        RESHAPING,
        LOADING
    }

    static Standing of(TablePlan plan, String shape, @Nullable Published last, String lineage, Capture capture) {
        ExistingTable existing = plan.existing();
        Membership member = Membership.of(last)
                .filter(known -> known.lineage().equals(lineage))
                .orElse(null);
        if (last == null || member == null) {
            return new Standing(Need.LOADING, "");
        }
        if (existing == null || !existing.identity().equals(last.identity())) {
            return new Standing(Need.LOADING, "it was dropped in the target");
        }
        if (existing.empty() && last.counts().written() > 0) {
            return new Standing(Need.LOADING, "it is empty in the target");
        }
        boolean sameShape = member.shape().equals(shape);
        if (!sameShape
                && !capture.carryOn(Survey.tracked(List.of(plan)).get(0), member.shape())
                        .map(Map::isEmpty)
                        .orElse(false)) {
            return new Standing(Need.LOADING, "its definition or its capture has changed in the source");
        }
        for (ColumnPlan column : plan.columns()) {
            // Only a column that is new at both ends is right without a load.
            boolean loaded = last.definition()
                    .contains(" " + column.read().name() + " -> "
                            + column.written().name() + " ");
            if (column.change() == ColumnPlan.Change.ADD ? loaded || sameShape : !loaded) {
                return new Standing(
                        Need.LOADING,
                        "the target lacks the values of column "
                                + column.written().name());
            }
        }
        return new Standing(sameShape && !plan.alters() ? Need.NOTHING : Need.RESHAPING, "");
    }
}
