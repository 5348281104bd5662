package dev.millrace.app.monitor;

import static java.util.Objects.requireNonNull;

import dev.millrace.sdk.change.Backlog;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.state.TableState;
import dev.millrace.sdk.target.Receipts;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a task's target and source said when they were last asked.
 *
 * @param tables those of all its flows
 * @param backlogs one for each flow that follows changes
 * @param problem why either gave no answer, or that the flow's position is lost
 */
public record Findings(
        List<TableState> tables,
        List<Backlog> backlogs,
        @Nullable Receipts receipts,
        @Nullable MillraceException problem) {
    static final Findings NONE = new Findings(List.of(), List.of(), null, null);

    public long rejects() {
        return tables.stream().mapToLong(TableState::rejects).sum();
    }

    /** When the target was last in step, going by its own state; empty unless all its tables have been published. */
    Optional<Instant> publishedAt() {
        // The tables of a stream or a feed are in step as of its position, which has a reserved name.
        List<TableState> places = tables.stream()
                .filter(state -> state.table().name().startsWith(TableName.RESERVED_PREFIX))
                .toList();
        return tables.stream().anyMatch(state -> state.published() == null)
                ? Optional.empty()
                : (places.isEmpty() ? tables : places)
                        .stream()
                                .map(state -> requireNonNull(state.published()).time())
                                .min(Comparator.naturalOrder());
    }
}
