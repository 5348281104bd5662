package dev.millrace.engine.move;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.Operation;
import dev.millrace.sdk.batch.Rows;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a reader makes of one emission, ready for a writer.
 *
 * @param batch the rows that {@code rows} encodes; null if they are passing through
 */
record Parcel(Rows rows, @Nullable Batch batch, List<Rejected> rejected) {
    /** Whether a batch only names keys for the target to keep or delete. */
    static boolean isOfKeys(Batch batch) {
        return batch.operation() == Operation.KEEP || batch.operation() == Operation.DELETE;
    }

    boolean hasOnlyKeys() {
        return batch != null && isOfKeys(batch);
    }

    int read() {
        return hasOnlyKeys() ? 0 : rows.size() + rejected.size();
    }

    long memory() {
        long total = rows.memory() + (batch == null || batch.equals(rows) ? 0 : batch.memory());
        for (Rejected row : rejected) {
            total += row.memory();
        }
        return total;
    }
}
