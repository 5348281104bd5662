package dev.millrace.sql.mysql.binlog.event;

import dev.millrace.sdk.change.LostPositionException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Steps through the rows of one table's events, and finds each value. For one thread. */
public final class RowImages {
    private static final int NO_FOREIGN_KEY_CHECKS = 2;
    private static final byte[] NOTHING = {};

    // The bytes of each column's values, or the negated bytes of their length.
    private final int[] widths;
    private final Image first;
    private final Image second;
    private byte[] data = NOTHING;
    private int at;
    private int end;
    private boolean pairs;

    /** A row as it was before a change, or after. */
    public final class Image {
        private final boolean[] logged = new boolean[widths.length];
        private final int[] starts = new int[widths.length];
        private final int[] ends = new int[widths.length];
        private int count;

        private Image() {}

        /** Whether the event has this column, which a session with another {@code binlog_row_image} can prevent. */
        public boolean has(int column) {
            return logged[column];
        }

        public boolean isNull(int column) {
            return starts[column] < 0;
        }

        public int start(int column) {
            return starts[column];
        }

        public int end(int column) {
            return ends[column];
        }

        private void readColumns() {
            count = 0;
            for (int column = 0; column < logged.length; column++) {
                logged[column] = Bytes.bit(data, at, column);
                count += logged[column] ? 1 : 0;
            }
            at += (logged.length + 7) / Byte.SIZE;
        }

        private void readValues() {
            int nulls = at;
            int next = at + (count + 7) / Byte.SIZE;
            for (int column = 0, index = 0; column < logged.length; column++) {
                if (!logged[column] || Bytes.bit(data, nulls, index++)) {
                    starts[column] = -1;
                    continue;
                }
                int width = widths[column];
                starts[column] = width < 0 ? next - width : next;
                next = starts[column] + (width < 0 ? (int) Bytes.little(data, next, -width) : width);
                ends[column] = next;
            }
            at = next;
        }
    }

    public RowImages(List<TableMap.Slot> slots) {
        widths = slots.stream()
                .mapToInt(slot -> slot.hasLength() ? -slot.width() : slot.width())
                .toArray();
        first = new Image();
        second = new Image();
    }

    /** Whether foreign keys acted on an event's changes. */
    public static boolean cascades(Event event) {
        return (event.data()[event.from() + 6] & NO_FOREIGN_KEY_CHECKS) == 0;
    }

    /** Goes before an event's first row and returns null, or says as the end of a sentence why it cannot be read. */
    public @Nullable String open(Event event) {
        if (event.code() == Event.PARTIAL_UPDATE) {
            return "a session logged only part of a document, with binlog_row_value_options";
        }
        data = event.data();
        at = event.from() + 8;
        end = event.to();
        // Events of the second version have more to their header.
        if ((event.code() >= 30 && event.code() <= 32) || event.code() >= 169) {
            at += (int) Bytes.little(data, at, 2);
        }
        if (Bytes.count(data, at) != widths.length) {
            return "the binlog has rows for it with other columns";
        }
        at += Bytes.countSize(data, at);
        pairs = event.kind() == Event.Kind.UPDATE;
        first.readColumns();
        if (pairs) {
            second.readColumns();
        }
        boolean compressed = event.code() > Event.COMPRESSED_QUERY;
        if (!event.whole() || (compressed && Bytes.inflatedLength(data, at) > Event.MOST_BYTES)) {
            return "one change to it takes more than " + (Event.MOST_BYTES >> 20) + " MB of the binlog";
        }
        if (compressed) {
            data = Bytes.inflate(data, at, end);
            at = 0;
            end = data.length;
        }
        return null;
    }

    public boolean next() {
        if (at >= end) {
            // A large event is let go.
            data = NOTHING;
            return false;
        }
        first.readValues();
        if (pairs) {
            second.readValues();
        }
        if (at > end) {
            throw new LostPositionException("The binlog has a row that is longer than its event");
        }
        return true;
    }

    /** The array that the current row's values are in. */
    public byte[] data() {
        return data;
    }

    /** The row that was updated or deleted. */
    public Image before() {
        return first;
    }

    /** The row that an insert or an update left. */
    public Image after() {
        return pairs ? second : first;
    }

    /** Whether the current update may have changed any of these columns. */
    public boolean changes(int[] columns) {
        for (int column : columns) {
            if (second.has(column) && (!first.has(column) || differs(column))) {
                return true;
            }
        }
        return false;
    }

    private boolean differs(int column) {
        if (first.isNull(column) || second.isNull(column)) {
            return first.isNull(column) != second.isNull(column);
        }
        return !Arrays.equals(
                data, first.start(column), first.end(column), data, second.start(column), second.end(column));
    }
}
