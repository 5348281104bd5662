package dev.millrace.file.csv;

import java.util.Arrays;

/**
 * A few records that have been cut into fields, few enough to stay in the processor's first cache while each column is
 * converted in turn. A field is a range of {@link #bytes}, without its quotes and with doubled ones made single. All of
 * it is valid until the tokenizer moves on.
 */
final class Block {
    private static final int CELLS = 2048;

    final int width;
    // The start and end of each row's first `width` fields.
    final int[] bounds;
    final int[] fieldCounts;
    final Flaw[] flaws;
    final long[] offsets;
    final int[] lengths;
    final long[] lines;
    final int[] innerLineBreaks;
    byte[] bytes = {};
    int size;

    private final int quote;

    /** What can be wrong with a record's quotes. */
    enum Flaw {
        NONE,
        TEXT_AFTER_QUOTE,
        UNCLOSED_QUOTE
    }

    Block(int width, int quote) {
        this.width = width;
        this.quote = quote;
        int capacity = Math.max(4, CELLS / width);
        bounds = new int[2 * capacity * width];
        fieldCounts = new int[capacity];
        flaws = new Flaw[capacity];
        offsets = new long[capacity];
        lengths = new int[capacity];
        lines = new long[capacity];
        innerLineBreaks = new int[capacity];
    }

    int capacity() {
        return offsets.length;
    }

    int from(int row, int field) {
        return bounds[2 * (row * width + field)];
    }

    int to(int row, int field) {
        return bounds[2 * (row * width + field) + 1];
    }

    /** Whether the field that starts at this index was quoted. */
    boolean isQuoted(int from) {
        return bytes[from - 1] == quote;
    }

    /**
     * Whether a field's quotes say that it is text. They do in an exact file. Elsewhere they do around nothing, unless
     * the row quotes every field, which leaves it no other way to write NULL.
     */
    boolean quotesSayText(int row, int from, int to, boolean exact) {
        return (exact || from == to) && isQuoted(from) && (exact || hasUnquotedField(row));
    }

    private boolean hasUnquotedField(int row) {
        for (int field = 0; field < width; field++) {
            if (!isQuoted(from(row, field))) {
                return true;
            }
        }
        return false;
    }

    /** Whether the field is empty or spells the word for NULL, which may be empty too. */
    boolean isBlank(int from, int to, byte[] nullText) {
        return from == to
                || (to - from == nullText.length && Arrays.equals(bytes, from, to, nullText, 0, nullText.length));
    }

    boolean isWellFormed(int row) {
        return fieldCounts[row] == width && flaws[row] == Flaw.NONE;
    }

    /** Why a record is not well formed. */
    String problem(int row) {
        String problem = switch (flaws[row]) {
            case NONE ->
                "has " + fieldCounts[row] + (fieldCounts[row] == 1 ? " field" : " fields") + " instead of " + width;
            case TEXT_AFTER_QUOTE -> "has text after a closing quote; a quote inside quotes must be doubled";
            case UNCLOSED_QUOTE -> "has a quote that is never closed";
        };
        int breaks = innerLineBreaks[row];
        return breaks == 0 || flaws[row] == Flaw.UNCLOSED_QUOTE
                ? problem
                : problem + " (its quotes take in " + (breaks + 1) + " lines)";
    }

    /** Makes every field of a row empty and unquoted. */
    void clear(int row) {
        Arrays.fill(bounds, 2 * row * width, 2 * (row + 1) * width, Tokenizer.START);
    }
}
