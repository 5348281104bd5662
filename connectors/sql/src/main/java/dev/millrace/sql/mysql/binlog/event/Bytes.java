package dev.millrace.sql.mysql.binlog.event;

import dev.millrace.sdk.change.LostPositionException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/** Numbers and compressed runs, as the binlog has them. */
public final class Bytes {
    private static final VarHandle LITTLE = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Bytes() {}

    /** An unsigned number of one to eight bytes, least significant first. */
    public static long little(byte[] data, int at, int count) {
        if (at <= data.length - Long.BYTES) {
            return (long) LITTLE.get(data, at) & (-1L >>> (Long.SIZE - Byte.SIZE * count));
        }
        long value = 0;
        for (int index = count - 1; index >= 0; index--) {
            value = value << Byte.SIZE | (data[at + index] & 0xFF);
        }
        return value;
    }

    /** The same, most significant first. No bytes are 0. */
    public static long big(byte[] data, int at, int count) {
        return count == 0 ? 0 : Long.reverseBytes(little(data, at, count)) >>> (Long.SIZE - Byte.SIZE * count);
    }

    /** A number of so many bytes, with its top bit taken for the sign. */
    public static long signed(long value, int count) {
        int unused = Long.SIZE - Byte.SIZE * count;
        return value << unused >> unused;
    }

    /** The length of what MariaDB has compressed at this place. */
    public static long inflatedLength(byte[] data, int from) {
        return big(data, from + 1, data[from] & 7);
    }

    /** Undoes MariaDB's compression of a column or an event: a byte of flags, a length, and zlib's stream. */
    public static byte[] inflate(byte[] data, int from, int to) {
        int start = from + 1 + (data[from] & 7);
        byte[] plain = new byte[Math.toIntExact(inflatedLength(data, from))];
        Inflater inflater = new Inflater((data[from] & 8) != 0);
        try {
            inflater.setInput(data, start, to - start);
            if (inflater.inflate(plain) != plain.length) {
                throw new DataFormatException("too short");
            }
            return plain;
        } catch (DataFormatException damaged) {
            throw new LostPositionException("The binlog has compressed data that is damaged");
        } finally {
            inflater.end();
        }
    }

    static boolean bit(byte[] data, int at, int index) {
        return (data[at + (index >> 3)] >> (index & 7) & 1) != 0;
    }

    /** A count whose first byte is either itself, or says that two or three follow. */
    static int count(byte[] data, int at) {
        int size = countSize(data, at);
        return size == 1 ? data[at] & 0xFF : (int) little(data, at + 1, size - 1);
    }

    static int countSize(byte[] data, int at) {
        return data[at] == (byte) 0xFC ? 3 : data[at] == (byte) 0xFD ? 4 : 1;
    }
}
