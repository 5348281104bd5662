package dev.millrace.sql.mysql.binlog.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.schema.TableName;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** The event that says which table the following rows are of, and how each column is stored. It has no column names. */
public final class TableMap {
    private final Event event;
    private final String database;
    private final String table;
    private final int columnsAt;

    /** How values are stored. */
    public enum Storage {
        INTEGER,
        YEAR,
        BIT,
        FLOAT,
        DECIMAL,
        DATE,
        TIME,
        DATETIME,
        TIMESTAMP,
        /** From before MySQL 5.6, as are the next two. */
        OLD_TIME,
        OLD_DATETIME,
        OLD_TIMESTAMP,
        ENUM,
        SET,
        /** Bytes without the padding at their end. */
        PADDED,
        BYTES,
        COMPRESSED,
        JSON
    }

    /**
     * One column.
     *
     * @param width the bytes of each value, or else of the length before it
     * @param size the digits of a decimal, or the most bytes of a padded value
     * @param scale the digits after the point
     */
    public record Slot(Storage storage, int width, int size, int scale) {
        boolean hasLength() {
            return storage.compareTo(Storage.PADDED) >= 0;
        }
    }

    public TableMap(Event source) {
        event = source.copy();
        byte[] data = event.data();
        int databaseAt = 8;
        int tableAt = databaseAt + (data[databaseAt] & 0xFF) + 2;
        database = new String(data, databaseAt + 1, data[databaseAt] & 0xFF, UTF_8);
        table = new String(data, tableAt + 1, data[tableAt] & 0xFF, UTF_8);
        columnsAt = tableAt + (data[tableAt] & 0xFF) + 2;
    }

    public TableName name() {
        return new TableName(database, table);
    }

    /** Whether another event says just the same, as the next transaction's mostly does. */
    public boolean isRepeatedBy(Event other) {
        return event.hasBodyOf(other);
    }

    public int width() {
        return Bytes.count(event.data(), columnsAt);
    }

    public List<Slot> slots() {
        byte[] data = event.data();
        int types = columnsAt + Bytes.countSize(data, columnsAt);
        int details = types + width() + Bytes.countSize(data, types + width());
        ByteBuffer detail = ByteBuffer.wrap(data).order(ByteOrder.LITTLE_ENDIAN).position(details);
        List<Slot> slots = new ArrayList<>();
        for (int column = 0; column < width(); column++) {
            slots.add(slot(data[types + column] & 0xFF, detail));
        }
        return slots;
    }

    /** The bytes that so many digits of a decimal take, on one side of its point. */
    public static int decimalBytes(int digits) {
        return digits / 9 * 4 + (digits % 9 + 1) / 2;
    }

    private Slot slot(int type, ByteBuffer detail) {
        return switch (type) {
            case 1, 2, 8 -> plain(Storage.INTEGER, type);
            case 9 -> plain(Storage.INTEGER, 3);
            case 3 -> plain(Storage.INTEGER, 4);
            case 4, 5 -> plain(Storage.FLOAT, detail.get());
            case 13 -> plain(Storage.YEAR, 1);
            case 10, 14 -> plain(Storage.DATE, 3);
            case 11 -> plain(Storage.OLD_TIME, 3);
            case 12 -> plain(Storage.OLD_DATETIME, 8);
            case 7 -> plain(Storage.OLD_TIMESTAMP, 4);
            case 17 -> clock(Storage.TIMESTAMP, 4, detail.get());
            case 18 -> clock(Storage.DATETIME, 5, detail.get());
            case 19 -> clock(Storage.TIME, 3, detail.get());
            case 16 -> plain(Storage.BIT, Math.min(detail.get(), 1) + detail.get());
            case 246 -> decimal(detail.get(), detail.get());
            case 15, 141 -> plain(type == 15 ? Storage.BYTES : Storage.COMPRESSED, detail.getChar() > 0xFF ? 2 : 1);
            case 242, 252, 255 -> plain(Storage.BYTES, detail.get());
            case 140 -> plain(Storage.COMPRESSED, detail.get());
            case 245 -> plain(Storage.JSON, detail.get());
            case 254 -> string(detail.get() & 0xFF, detail.get() & 0xFF);
            default ->
                throw new MillraceException("The binlog has a column of " + table + " in the unknown type " + type
                        + ". Use --changes triggers for it.");
        };
    }

    private static Slot plain(Storage storage, int width) {
        return new Slot(storage, width, 0, 0);
    }

    private static Slot clock(Storage storage, int width, int scale) {
        return new Slot(storage, width + (scale + 1) / 2, 0, scale);
    }

    private static Slot decimal(int size, int scale) {
        return new Slot(Storage.DECIMAL, decimalBytes(size - scale) + decimalBytes(scale), size, scale);
    }

    private static Slot string(int realType, int length) {
        if (realType == 247 || realType == 248) {
            return plain(realType == 247 ? Storage.ENUM : Storage.SET, length);
        }
        // Two more bits of the length are kept, inverted, in the type.
        int size = length | (~realType & 0x30) << 4;
        return new Slot(Storage.PADDED, size > 0xFF ? 2 : 1, size, 0);
    }
}
