package dev.millrace.file.encode;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.ByteSink;
import java.util.Map;

/** Writes one file. Threads call these methods side by side. */
public sealed interface Encoder permits TextEncoder, BinaryEncoder {
    /** The rows that the format cannot hold exactly, with the reasons. */
    default Map<Integer, String> unfit(Batch batch) {
        return Map.of();
    }

    /** Encodes at least one row, all of which fit. */
    ByteSink encode(Batch batch);
}
