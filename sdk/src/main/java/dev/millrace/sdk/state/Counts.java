package dev.millrace.sdk.state;

/** What became of a table's rows. Every row read is written, skipped (unchanged, or superseded) or rejected. */
public record Counts(long read, long written, long deleted, long skipped, long rejected) {
    public static final Counts NONE = new Counts(0, 0, 0, 0, 0);

    public Counts plus(Counts other) {
        return new Counts(
                read + other.read,
                written + other.written,
                deleted + other.deleted,
                skipped + other.skipped,
                rejected + other.rejected);
    }

    /** Whether any row was written, deleted or rejected. */
    public boolean isEventful() {
        return written + deleted + rejected > 0;
    }
}
