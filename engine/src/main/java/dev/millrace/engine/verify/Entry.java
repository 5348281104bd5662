package dev.millrace.engine.verify;

import dev.millrace.engine.verify.value.Cells;
import dev.millrace.sdk.schema.DataType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One row of either end, in bytes that sort equal keys, and within them equal rows, together:
 *
 * <pre>key's cells, rank, other cells, problem, end, locator, carried cells</pre>
 *
 * The rank is one byte, and puts a key's source rows before its target rows if there is to be one row for each key.
 */
final class Entry {
    private final byte[] bytes;
    private final int keyEnd;
    private final int problem;
    private final int contentEnd;

    Entry(byte[] bytes, Layout layout) {
        this.bytes = bytes;
        keyEnd = Cells.skip(bytes, 0, layout.keyWidth());
        problem = Cells.skip(bytes, keyEnd + 1, layout.columns().size() - layout.keyWidth());
        contentEnd = Cells.end(bytes, problem);
    }

    byte[] bytes() {
        return bytes;
    }

    boolean isTarget() {
        return bytes[contentEnd] == 1;
    }

    boolean hasProblem() {
        return !Cells.isNull(bytes, problem);
    }

    @Nullable
    String problem() {
        return Cells.text(bytes, problem, DataType.TEXT);
    }

    /** Its place in its own end's order. */
    long locator() {
        return Cells.getLong(bytes, contentEnd + 1);
    }

    /** Where the locator's cell starts, which the carried ones follow. */
    int tail() {
        return contentEnd + 1;
    }

    /** Where the cell after one that is compared starts. */
    int next(int cell) {
        int end = Cells.end(bytes, cell);
        return end == keyEnd ? end + 1 : end;
    }

    boolean hasWholeKey() {
        int at = 0;
        while (at < keyEnd && !Cells.isNull(bytes, at)) {
            at = Cells.end(bytes, at);
        }
        return at == keyEnd;
    }

    boolean hasKeyOf(Entry other) {
        return Arrays.equals(bytes, 0, keyEnd, other.bytes, 0, other.keyEnd);
    }

    /** Whether it equals a row that has its key. */
    boolean hasValuesOf(Entry other) {
        return Arrays.equals(bytes, keyEnd + 1, contentEnd, other.bytes, other.keyEnd + 1, other.contentEnd);
    }
}
