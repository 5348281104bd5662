package dev.millrace.engine.verify;

/** Matches the rows of one key. It keeps only a few, however many there are. */
interface RowMatcher {
    /** Takes the key's next row, in the order of entries. */
    void add(Entry row);

    /** Reports whatever is still open. */
    void finish();
}
