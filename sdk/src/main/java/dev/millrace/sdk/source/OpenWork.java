package dev.millrace.sdk.source;

/**
 * Something under way in a source that may yet commit a row with a cursor that it has already taken.
 *
 * @param id a few letters, digits, points or slashes that tell it from all other work in its phase
 * @param description lets a person find it: "the transaction of process 123"
 */
public record OpenWork(Phase phase, String id, String description) {
    /** Work may go on in a later phase, under another id. */
    public enum Phase {
        STATEMENT,
        TRANSACTION,
        PREPARED
    }
}
