package dev.millrace.engine.stream.gather;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Numbers a buffer's rows, and finds the latest with a key, with no object for each. Numbers are equal by value, and all else by its bytes.
 * So is a decimal without a scale unless asked otherwise, since a target may keep it as text. */
final class RowIndex {
    static final int NONE = -1;

    private final Batch[] batches;
    private final int[] places;
    private final int[] key;
    private final boolean[] holdsBytes;
    private final int[] latest;
    private final boolean byValue;

    RowIndex(Buffer buffer, int[] key, boolean byValue) {
        this.byValue = byValue;
        this.key = key;
        batches = new Batch[buffer.rows()];
        places = new int[buffer.rows()];
        int row = 0;
        for (Batch batch : buffer.batches()) {
            for (int place = 0; place < batch.size(); place++, row++) {
                batches[row] = batch;
                places[row] = place;
            }
        }
        holdsBytes = new boolean[key.length];
        for (int part = 0; part < key.length; part++) {
            holdsBytes[part] = buffer.batch().column(key[part]).type().kind().isBytes();
        }
        latest = new int[4 * Integer.highestOneBit(buffer.rows() + 1)];
        Arrays.fill(latest, NONE);
    }

    Batch.@Nullable Rejection rejection(int row) {
        Map<Integer, Batch.Rejection> rejections = batches[row].rejections();
        return rejections.isEmpty() ? null : rejections.get(places[row]);
    }

    void copy(int row, int column, Vector into) {
        into.addFrom(batches[row].column(column), places[row]);
    }

    /** Where the latest row with this row's key is noted; {@link #NONE} if the key is unreadable. */
    int slot(int row) {
        long hash = 0;
        int place = places[row];
        for (int part = 0; part < key.length; part++) {
            Vector values = batches[row].column(key[part]);
            if (values.isNull(place)) {
                return NONE;
            }
            if (holdsBytes[part]) {
                byte[] bytes = values.bytes();
                for (int at = values.start(place), end = end(values, place); at < end; at++) {
                    hash = 257 * hash + bytes[at];
                }
            } else {
                hash += bits(values, place);
            }
            hash = (hash ^ (hash >>> 32)) * 0x9E3779B97F4A7C15L;
        }
        int slot = (int) (hash >>> 33) & (latest.length - 1);
        while (latest[slot] != NONE && !haveOneKey(latest[slot], row)) {
            slot = (slot + 1) & (latest.length - 1);
        }
        return slot;
    }

    int latest(int slot) {
        return slot == NONE ? NONE : latest[slot];
    }

    void note(int slot, int row) {
        if (slot != NONE) {
            latest[slot] = row;
        }
    }

    boolean haveOneKey(int first, int second) {
        int one = places[first];
        int other = places[second];
        for (int part = 0; part < key.length; part++) {
            Vector left = batches[first].column(key[part]);
            Vector right = batches[second].column(key[part]);
            if (holdsBytes[part]
                    ? !Arrays.equals(
                            left.bytes(),
                            left.start(one),
                            end(left, one),
                            right.bytes(),
                            right.start(other),
                            end(right, other))
                    : bits(left, one) != bits(right, other)) {
                return false;
            }
        }
        return true;
    }

    /** Where a value ends, without a decimal's needless zeros. */
    private int end(Vector values, int place) {
        int end = values.end(place);
        if (values.type().kind() != Kind.DECIMAL || (!byValue && values.type().scale() == DataType.ANY)) {
            return end;
        }
        byte[] bytes = values.bytes();
        int point = values.start(place);
        while (point < end && bytes[point] != '.') {
            point++;
        }
        while (end > point && (bytes[end - 1] == '0' || bytes[end - 1] == '.')) {
            end--;
        }
        return end;
    }

    private static long bits(Vector values, int place) {
        return values.type().kind().isFloating() && values.getDouble(place) == 0 ? 0 : values.getLong(place);
    }
}
