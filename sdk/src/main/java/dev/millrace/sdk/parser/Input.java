package dev.millrace.sdk.parser;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.text.Lines;
import java.util.Objects;
import java.util.concurrent.CancellationException;

/**
 * A window on a stretch of a file. The bytes to parse are {@code bytes()[position()..limit())}, and must not be changed.
 * The array and the indexes hold until more is read, between two calls of a parser or in {@link #reserve} or {@link
 * #seek}. For one thread.
 */
public final class Input {
    /** How many bytes the array has past the limit, for a parser's own use, such as a sentinel. */
    public static final int SPARE_BYTES = 32;

    /** In place of an end, to read as far as the file goes. */
    public static final long TO_THE_END = Long.MAX_VALUE;

    // A record, its line end, and the byte that shows the line end to be complete.
    private static final int MAX_BYTES = Batch.MAX_RECORD_BYTES + 3;

    private final Content content;
    private final long end;
    private final InputState ending;
    private final int step;
    private final Runnable beforeMove;
    private byte[] bytes = new byte[SPARE_BYTES];
    private long base;
    private int position;
    private int limit;
    private InputState state = InputState.MORE;

    /**
     * An empty window at the start of {@code [from, to)}.
     *
     * @param ending what follows the stretch. With {@code MORE} it is a sample, and reading past it throws {@link
     *     EndOfSample}.
     * @param step how many bytes to read at a time
     * @param beforeMove runs whenever the array is about to be overwritten
     */
    public Input(Content content, long from, long to, InputState ending, int step, Runnable beforeMove) {
        this.content = content;
        this.ending = ending;
        this.step = step;
        this.beforeMove = beforeMove;
        base = from;
        end = to;
    }

    /** An empty window on the rest of a file, for a factory that looks at its start. */
    public Input(Content content, long from) {
        this(content, from, TO_THE_END, InputState.END_OF_FILE, 16 << 10, () -> {});
    }

    /** Ends the parsing of a sample. A parser must let it pass. */
    public static final class EndOfSample extends CancellationException {}

    public byte[] bytes() {
        return bytes;
    }

    public int position() {
        return position;
    }

    public int limit() {
        return limit;
    }

    public int remaining() {
        return limit - position;
    }

    /** The place in the file of the first byte that is not consumed. */
    public long offset() {
        return base + position;
    }

    /** What follows the limit. */
    public InputState state() {
        return state;
    }

    /** The whole file, for formats that are read by an index. */
    public Content content() {
        return content;
    }

    /** Moves the position past bytes that are in the window. */
    public void consume(int count) {
        position += Objects.checkIndex(count, remaining() + 1);
    }

    /**
     * Reads until {@code count} bytes remain, and returns false if the input ends first.
     *
     * @throws BadInputException if that is more than a record may have
     */
    public boolean reserve(int count) {
        if (count > MAX_BYTES) {
            throw new BadInputException(
                    offset(),
                    "is longer than the limit of " + (Batch.MAX_RECORD_BYTES >> 20)
                            + " MB. Check it for an unclosed quote or bracket, or for missing line ends.");
        }
        if (remaining() < count && !state.isEnd()) {
            // Doubling keeps the time linear for a parser that starts a long record again after each read.
            read((int) Math.min(MAX_BYTES, Math.max(count, (long) remaining() + Math.max(step, remaining()))));
            if (remaining() < count && !state.isEnd()) {
                throw new EndOfSample();
            }
        }
        return remaining() >= count;
    }

    /** Moves the position forward, reading as needed, and returns how far, which is less only at the end. */
    public long seek(long count) {
        long left = count;
        while (left > 0 && reserve(1)) {
            int taken = (int) Math.min(left, remaining());
            position += taken;
            left -= taken;
        }
        return count - left;
    }

    /**
     * The index of the CR or LF that ends the line at the position, or the limit for a last line that has neither. It is
     * -1 if no line, or no whole line, is in the window.
     */
    public int lineEnd() {
        int at = Lines.nextBreak(bytes, position, limit);
        boolean open = at == limit || (at == limit - 1 && bytes[at] == '\r');
        return position == limit || (open && !state.isEnd()) ? -1 : at;
    }

    /** Passes over lines, reading as needed, and returns how many, which is less only at the end. */
    public int skipLines(int count) {
        int skipped = 0;
        while (skipped < count && reserve(1)) {
            int lineEnd = lineEnd();
            if (lineEnd < 0) {
                reserve(remaining() + 1);
            } else {
                consumeLine(lineEnd);
                skipped++;
            }
        }
        return skipped;
    }

    /** Consumes a line and the line end at this index, and returns the line end. */
    public String consumeLine(int lineEnd) {
        String terminator = Lines.breakAt(bytes, lineEnd, limit);
        consume(lineEnd + terminator.length() - position);
        return terminator;
    }

    private void read(int wanted) {
        beforeMove.run();
        int kept = remaining();
        long from = base + limit;
        int length = (int) Math.min(wanted - kept, end - from);
        byte[] old = bytes;
        if (old.length < kept + length + SPARE_BYTES) {
            bytes = new byte[kept + length + (Math.min(length, step) >> 3) + SPARE_BYTES];
        }
        System.arraycopy(old, position, bytes, 0, kept);
        base += position;
        position = 0;
        int count = content.read(from, bytes, kept, length);
        limit = kept + count;
        if (count < length) {
            state = InputState.END_OF_FILE;
        } else if (from + count == end) {
            state = ending;
        }
    }
}
