package dev.millrace.sdk.state;

import java.time.Instant;

/**
 * A reject of a published load.
 *
 * @param latest whether it is known to be newer than any row that the table has with its key
 */
public record StoredReject(long id, String run, Instant time, Reject reject, boolean latest, Status status) {
    /** What has been done about a reject. */
    public enum Status {
        NEW,
        /** It is in the latest export, so a corrected file stands for it. */
        EXPORTED,
        /** A mirror without a key has found it again, and the table may still have the row that a replay made of it. */
        REPLAYED
    }
}
