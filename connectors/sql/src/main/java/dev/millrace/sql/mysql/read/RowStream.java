package dev.millrace.sql.mysql.read;

import dev.millrace.sql.jdbc.Session;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.client.ColumnDecoder;
import org.mariadb.jdbc.client.Context;
import org.mariadb.jdbc.client.ReadableByteBuf;
import org.mariadb.jdbc.client.socket.Reader;
import org.mariadb.jdbc.message.server.ErrorPacket;

/**
 * Streams a query's rows as the packets of the binary protocol. The driver carries them, but its own result would make
 * an object of every value. A session stays usable however this ends, since its snapshot cannot be had again.
 */
public final class RowStream {
    private static final int PREPARE = 0x16;
    private static final int EXECUTE = 0x17;
    private static final int CLOSE = 0x19;
    private static final byte ROW = 0;
    private static final byte ERROR = (byte) 0xFF;

    private final org.mariadb.jdbc.Connection connection;
    private final Rows rows;
    private int statement;
    private @Nullable RuntimeException failure;

    /** Takes a result. */
    public interface Rows {
        void start(List<ColumnDecoder> columns);

        /** Takes a packet, which is valid only during the call. */
        void accept(byte[] packet);
    }

    private RowStream(org.mariadb.jdbc.Connection connection, Rows rows) {
        this.connection = connection;
        this.rows = rows;
    }

    public static void read(Session session, String query, Rows rows) {
        session.call(connection -> {
            RowStream stream = new RowStream(connection.unwrap(org.mariadb.jdbc.Connection.class), rows);
            try {
                stream.run(query);
            } catch (SQLException interrupted) {
                if (stream.failure == null) {
                    throw interrupted;
                }
            } catch (OutOfMemoryError exhausted) {
                connection.abort(Runnable::run);
                throw exhausted;
            }
            if (stream.failure != null) {
                throw stream.failure;
            }
            return stream;
        });
    }

    private void run(String query) throws SQLException {
        Command.send(
                connection,
                out -> {
                    out.writeByte(PREPARE);
                    out.writeString(query);
                },
                this::readPrepared);
        try {
            Command.send(
                    connection,
                    out -> {
                        out.writeByte(EXECUTE);
                        out.writeInt(statement);
                        // No cursor, and one iteration.
                        out.writeByte(0);
                        out.writeInt(1);
                    },
                    this::readResult);
        } finally {
            if (!connection.isClosed()) {
                Command.send(
                        connection,
                        out -> {
                            out.writeByte(CLOSE);
                            out.writeInt(statement);
                        },
                        (reader, context) -> {});
            }
        }
    }

    private void readPrepared(Reader reader, Context context) throws IOException, SQLException {
        ReadableByteBuf answer = next(reader, context);
        answer.skip();
        statement = answer.readInt();
        int columns = answer.readUnsignedShort();
        int parameters = answer.readUnsignedShort();
        readColumns(reader, context, parameters);
        rows.start(readColumns(reader, context, columns));
    }

    private void readResult(Reader reader, Context context) throws IOException, SQLException {
        ReadableByteBuf header = next(reader, context);
        int columns = header.readIntLengthEncodedNotNull();
        // MariaDB describes the columns again only if they have changed.
        if (!context.canSkipMeta() || header.readByte() != 0) {
            rows.start(readColumns(reader, context, columns));
        } else if (!context.isEofDeprecated()) {
            next(reader, context);
        }
        for (ReadableByteBuf packet = next(reader, context); packet.getByte() == ROW; packet = next(reader, context)) {
            if (failure == null) {
                accept(packet.buf());
            }
        }
    }

    private void accept(byte[] packet) {
        try {
            rows.accept(packet);
        } catch (RuntimeException stopped) {
            failure = stopped;
            try {
                connection.cancelCurrentQuery();
            } catch (SQLException unreachable) {
                // Then the rest of the rows are read and dropped.
            }
        }
    }

    private static List<ColumnDecoder> readColumns(Reader reader, Context context, int count) throws IOException {
        List<ColumnDecoder> columns = new ArrayList<>();
        while (columns.size() < count) {
            columns.add(context.getColumnDecoderFunction().apply(new ReadableByteBuf(reader.readPacket(false))));
        }
        if (count > 0 && !context.isEofDeprecated()) {
            reader.readReusablePacket(false);
        }
        return columns;
    }

    private static ReadableByteBuf next(Reader reader, Context context) throws IOException, SQLException {
        ReadableByteBuf packet = reader.readReusablePacket(false);
        if (packet.getByte() == ERROR) {
            ErrorPacket error = new ErrorPacket(packet, context);
            throw new SQLException(error.getMessage(), error.getSqlState(), error.getErrorCode());
        }
        return packet;
    }
}
