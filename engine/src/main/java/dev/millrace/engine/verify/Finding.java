package dev.millrace.engine.verify;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One example of a difference. Long values are cut short, and null stands for NULL.
 *
 * @param row the key's values by column, or all the values if there is no key
 * @param copies how many rows it stands for
 * @param reason why the source's row is rejected, or why the target's is unreadable
 */
public record Finding(
        Flaw flaw,
        Map<String, @Nullable String> row,
        long copies,
        List<Change> changes,
        @Nullable String reason) {
    /** A column that has another value in the target. */
    public record Change(
            String column,
            @Nullable String source,
            @Nullable String target) {}

    Finding because(String newReason) {
        return new Finding(flaw, row, copies, changes, newReason);
    }
}
