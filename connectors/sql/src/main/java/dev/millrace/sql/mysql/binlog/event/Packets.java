package dev.millrace.sql.mysql.binlog.event;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.sql.Connection;
import java.sql.SQLException;
import org.mariadb.jdbc.client.socket.Reader;

/** The packets that a server streams, read in bulk and left in place. For one thread. */
final class Packets {
    private static final int HEADER = 4;
    private static final int LONGEST = 0xFFFFFF;
    private static final int BUFFER = 256 << 10;
    private static final int START_OF_LARGE = 64 << 10;

    private final InputStream in;
    private final Connection connection;
    private final byte[] buffer = new byte[BUFFER];
    private int at;
    private int end;

    /** A packet is {@code data[from..to)}, which is only its start unless it is {@code whole}. */
    @SuppressWarnings("ArrayRecordComponent") // Packets are never compared.
    record Packet(byte[] data, int from, int to, boolean whole) {}

    /** Decides how much of a large packet to keep. */
    interface Sizer {
        /** The length of the packet that starts so, or 0 if that start is all that is wanted. */
        int wanted(byte[] data, int from);
    }

    Packets(Reader reader, Connection connection) {
        this.connection = connection;
        // The driver's reader holds a packet of any size in memory, and cannot say whether another is at hand.
        try {
            Field stream = Reader.class.getDeclaredField("inputStream");
            stream.setAccessible(true);
            in = (InputStream) stream.get(reader);
        } catch (ReflectiveOperationException changed) {
            throw new LinkageError("This is not the MariaDB driver that Millrace was built with.", changed);
        }
    }

    /** Whether more has arrived. */
    boolean isReady() throws IOException {
        return at < end || in.available() > 0;
    }

    /** The next packet, which is valid until the one after. */
    Packet next(Sizer sizer) throws IOException, SQLException {
        int length = readLength();
        if (length <= BUFFER) {
            fill(length);
            at += length;
            return new Packet(buffer, at - length, at, true);
        }
        fill(START_OF_LARGE);
        int wanted = sizer.wanted(buffer, at);
        byte[] kept = new byte[Math.max(wanted, START_OF_LARGE)];
        int size = keep(length, kept, 0);
        while (length == LONGEST) {
            length = readLength();
            size = keep(length, kept, size);
        }
        return new Packet(kept, 0, size, wanted > 0);
    }

    private int readLength() throws IOException, SQLException {
        fill(HEADER);
        at += HEADER;
        return (int) Bytes.little(buffer, at - HEADER, 3);
    }

    /** Reads so many bytes, keeps those that there is room for, and returns the new size. */
    private int keep(int length, byte[] kept, int sizeBefore) throws IOException, SQLException {
        int size = sizeBefore;
        for (int left = length; left > 0; ) {
            fill(1);
            int count = Math.min(left, end - at);
            int fitting = Math.min(count, kept.length - size);
            System.arraycopy(buffer, at, kept, size, fitting);
            size += fitting;
            at += count;
            left -= count;
        }
        return size;
    }

    private void fill(int count) throws IOException, SQLException {
        if (end - at >= count) {
            return;
        }
        System.arraycopy(buffer, at, buffer, 0, end - at);
        end -= at;
        at = 0;
        while (end < count) {
            int read = in.read(buffer, end, BUFFER - end);
            // Closing the connection from another thread drains it, which leaves holes in what arrives here.
            if (read < 0 || connection.isClosed()) {
                throw new EOFException("it was closed");
            }
            end += read;
        }
    }
}
