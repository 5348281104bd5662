package dev.millrace.sdk.state;

import dev.millrace.sdk.batch.RawRecord;
import dev.millrace.sdk.schema.TableName;
import org.jspecify.annotations.Nullable;

/**
 * A record that could not be delivered.
 *
 * @param key its key as a CSV line, or null if it has none or it was unreadable
 * @param procedure the engine's note of how to replay it
 */
public record Reject(RawRecord record, @Nullable String key, String reason, String procedure) {
    /** What the key of a dead letter starts with. The rest tells it from all others. */
    public static final String DEAD_LETTER = TableName.RESERVED_PREFIX + "dead_";

    /** A key as it is stored, since not every database takes NUL. */
    public static String storedKey(String key) {
        return key.replace("\0", "\\0");
    }

    /** Whether it is a feed's record that never became a row. */
    public boolean isDeadLetter() {
        return key != null && key.startsWith(DEAD_LETTER);
    }

    /** Where the record is, and why it was rejected. */
    @Override
    public String toString() {
        String place = isDeadLetter()
                ? record.origin().strip()
                : record.line() > 0
                        ? "line " + record.line() + " of " + record.origin()
                        : record.offset() >= 0
                                ? "byte " + record.offset() + " of " + record.origin()
                                : key == null ? "a row" : "key " + key;
        return place + ": " + reason;
    }
}
