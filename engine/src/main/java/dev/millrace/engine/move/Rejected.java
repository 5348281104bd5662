package dev.millrace.engine.move;

import dev.millrace.sdk.batch.RawRecord;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row that will not be delivered, before it is stored as a reject.
 *
 * @param values the text of its values, with null for any that is unreadable
 * @param key the text of its key's values as the target would have them; null if there is no key or it is unreadable
 * @param record the source's own form of it, if the reader gave one
 */
record Rejected(
        long locator,
        List<@Nullable String> values,
        @Nullable List<String> key,
        String reason,
        @Nullable RawRecord record) {

    /** Roughly the bytes of heap that it holds. */
    long memory() {
        long total = 128L + (record == null ? 0 : record.bytes().length);
        for (String value : values) {
            total += value == null ? 8 : 48 + value.length();
        }
        return total;
    }
}
