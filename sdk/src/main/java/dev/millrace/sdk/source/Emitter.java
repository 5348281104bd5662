package dev.millrace.sdk.source;

import dev.millrace.sdk.batch.EncodedRows;
import dev.millrace.sdk.batch.Rows;
import java.util.Optional;

/** Takes the rows of one split. */
public interface Emitter {
    /** Hands rows over for good. Blocks while the target is behind, and throws if the load has stopped. */
    void emit(Rows rows);

    /**
     * Names the bulk format that the target would take as it is. A reader that has its rows in exactly this format may
     * emit {@link EncodedRows} instead of batches.
     */
    default Optional<String> passThroughFormat() {
        return Optional.empty();
    }
}
