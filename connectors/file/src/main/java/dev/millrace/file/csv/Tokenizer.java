package dev.millrace.file.csv;

import dev.millrace.file.disk.TextFile;
import dev.millrace.sdk.batch.Batch;

/** Cuts a portion of a file into records and fields, a block at a time, with no object for either. For one thread. */
final class Tokenizer implements AutoCloseable {
    /** Where content starts in the buffer, so that every field has a byte before it. */
    static final int START = 1;

    private static final int BUFFER_BYTES = 128 << 10;
    private static final int MAX_BUFFER_BYTES = Batch.MAX_RECORD_BYTES + "\r\n".length();

    /** Which records without content are left out. */
    enum Skipping {
        NOTHING,
        BLANK_LINES,
        /** Blank lines, and rows of nothing but delimiters. */
        EMPTY_ROWS
    }

    private final TextFile file;
    private final TextFile.Pass pass;
    private final long end;
    private final byte delimiter;
    private final int quote;
    private final boolean spaced;
    private final long delimiters;
    private final long quotes;
    private final Skipping skipping;
    private final Block block;

    // bytes[START..limit) is the file from `base` on, and bytes[limit] is a line feed that stops every search.
    private byte[] bytes = {};
    private long base;
    private int position = START;
    private int limit = START;
    // A record that ends here or later may go on in what has not been read yet.
    private int unsure;
    private boolean exhausted = true;
    private long line;
    private boolean skippedEmptyRow;

    // What the quoted fields of the current record have shown.
    private Block.Flaw flaw = Block.Flaw.NONE;
    private int innerLineBreaks;
    private int quotedEnd;

    Tokenizer(TextFile file, Portion portion, Dialect dialect, int width, Skipping skipping) {
        this.file = file;
        this.skipping = skipping;
        base = portion.from();
        end = portion.to();
        line = portion.line();
        delimiter = dialect.delimiter();
        quote = dialect.quote();
        spaced = dialect.spaced();
        delimiters = ByteSearch.pattern(delimiter);
        quotes = ByteSearch.pattern(quote);
        block = new Block(width, quote);
        pass = file.pass();
    }

    /** The block that {@link #next} fills. */
    Block block() {
        return block;
    }

    /** What has not been cut yet. */
    Portion rest() {
        return new Portion(offset(position), end, line);
    }

    boolean skippedEmptyRow() {
        return skippedEmptyRow;
    }

    /** Fills the block with at least one record and at most {@code rows}, or returns false at the end. */
    boolean next(int rows) {
        int wanted = Math.min(rows, block.capacity());
        block.size = 0;
        while (block.size == 0 && offset(position) < end) {
            if (exhausted) {
                refill();
            }
            while (!exhausted && block.size < wanted) {
                exhausted = !cutRecord() || position == limit;
            }
        }
        return block.size > 0;
    }

    /** Reads on from the first record that is not done. Its bytes are read again, since unquoting overwrites them. */
    private void refill() {
        int held = limit - START;
        if (position == START && held == MAX_BUFFER_BYTES) {
            throw Surveyor.tooLong(file, line, innerLineBreaks > 0);
        }
        int wanted = position == START ? Math.min(Math.max(BUFFER_BYTES, 4 * held), MAX_BUFFER_BYTES) : BUFFER_BYTES;
        base = offset(position);
        int length = (int) Math.min(wanted, end - base);
        int room = START + length + ByteSearch.OVERRUN + 1;
        if (bytes.length < room) {
            bytes = new byte[room];
            bytes[0] = '\n';
            block.bytes = bytes;
        }
        pass.read(base, bytes, START, length);
        position = START;
        limit = START + length;
        bytes[limit] = '\n';
        exhausted = false;
        unsure = base + length == end ? Integer.MAX_VALUE : limit - 1;
    }

    private long offset(int index) {
        return base + index - START;
    }

    /** Cuts the record at the current position, or returns false if the buffer does not hold all of it. */
    private boolean cutRecord() {
        byte[] text = bytes;
        int[] bounds = block.bounds;
        int first = 2 * block.size * block.width;
        int last = first + 2 * block.width;
        int slot = first;
        int at = position - 1;
        flaw = Block.Flaw.NONE;
        innerLineBreaks = 0;
        do {
            int from = at + (spaced && slot > first && text[at + 1] == ' ' ? 2 : 1);
            int to;
            if (text[from] == quote) {
                at = skipQuoted(++from);
                to = quotedEnd;
            } else {
                at = skipUnquoted(from);
                to = at;
            }
            if (slot < last) {
                bounds[slot] = from;
                bounds[slot + 1] = to;
            }
            slot += 2;
        } while (text[at] == delimiter);
        if (at >= unsure) {
            return false;
        }
        endRecord(at, (slot - first) >> 1);
        return true;
    }

    private int skipUnquoted(int from) {
        int at = from - 1;
        do {
            at = ByteSearch.find(bytes, at + 1, delimiters);
        } while (bytes[at] != delimiter && !Dialect.isLineEnd(bytes[at]));
        return at;
    }

    /** Returns where a quoted field ends. Its value is moved left over any doubled quotes, to end at `quotedEnd`. */
    private int skipQuoted(int from) {
        int close = nextQuote(from);
        quotedEnd = close;
        while (close < limit && bytes[close + 1] == quote) {
            int next = nextQuote(close + 2);
            System.arraycopy(bytes, close + 1, bytes, quotedEnd, next - close - 1);
            quotedEnd += next - close - 1;
            close = next;
        }
        if (close == limit) {
            flaw = Block.Flaw.UNCLOSED_QUOTE;
            return limit;
        }
        if (bytes[close + 1] == delimiter || Dialect.isLineEnd(bytes[close + 1])) {
            return close + 1;
        }
        flaw = Block.Flaw.TEXT_AFTER_QUOTE;
        return skipUnquoted(close + 1);
    }

    private int nextQuote(int from) {
        int at = ByteSearch.find(bytes, from, quotes);
        while (bytes[at] != quote && at < limit) {
            if (bytes[at] == '\r' || (bytes[at] == '\n' && bytes[at - 1] != '\r')) {
                innerLineBreaks++;
            }
            at = ByteSearch.find(bytes, at + 1, quotes);
        }
        return at;
    }

    private void endRecord(int at, int fields) {
        int length = at - position;
        if ((fields > 1 && length >= fields) || !skips(length, fields)) {
            int row = block.size++;
            block.fieldCounts[row] = fields;
            block.flaws[row] = flaw;
            block.offsets[row] = offset(position);
            block.lengths[row] = length;
            block.lines[row] = line;
            block.innerLineBreaks[row] = innerLineBreaks;
        }
        line += 1 + innerLineBreaks;
        position = Math.min(limit, at + (bytes[at] == '\r' && bytes[at + 1] == '\n' ? 2 : 1));
    }

    /** Decides about a record that has one field, or nothing but delimiters. */
    private boolean skips(int length, int fields) {
        if (fields > 1) {
            skippedEmptyRow |= skipping == Skipping.EMPTY_ROWS;
            return skipping == Skipping.EMPTY_ROWS;
        }
        if (skipping == Skipping.NOTHING) {
            return false;
        }
        for (int at = position; at < position + length; at++) {
            // Old DOS programs end a file with 0x1A.
            if (bytes[at] != ' ' && bytes[at] != '\t' && bytes[at] != 0x1A) {
                return false;
            }
        }
        return true;
    }

    @Override
    public void close() {
        pass.close();
    }
}
