package dev.millrace.sdk.state;

import dev.millrace.sdk.batch.RawRecord;
import org.jspecify.annotations.Nullable;

/**
 * A record that could not be delivered.
 *
 * @param key its key as a CSV line, or null if it has none or it was unreadable
 */
public record Reject(RawRecord record, @Nullable String key, String reason) {}
