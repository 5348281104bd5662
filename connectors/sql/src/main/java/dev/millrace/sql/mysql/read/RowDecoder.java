package dev.millrace.sql.mysql.read;

import static java.util.Objects.requireNonNull;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.source.Emitter;
import dev.millrace.sdk.text.TextCodec;
import dev.millrace.sql.mysql.catalog.MysqlType;
import dev.millrace.sql.mysql.catalog.Spelling;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.client.ColumnDecoder;

/** Reads rows of the binary protocol into batches, and emits them. For one thread. */
public final class RowDecoder implements RowStream.Rows {
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final TextCodec UUIDS = TextCodec.of(DataType.of(Kind.UUID));
    // The bitmap of NULLs follows a marker byte, and starts with two unused bits.
    private static final int FIRST_NULL_BIT = Byte.SIZE + 2;
    private static final int LONGEST_SHORT_LENGTH = 250;

    /** How a value is sent. */
    private enum Wire {
        INT8,
        INT16,
        INT32,
        INT64,
        FLOAT,
        DOUBLE,
        BYTES,
        TEXT,
        UUID,
        DATE,
        TIME
    }

    private final List<Column> columns;
    private final Emitter emitter;
    private final Wire[] wires;
    private final boolean[] unsigned;
    private final @Nullable TemporalReader[] temporals;
    private final RowValues values;
    private Batch batch;
    private long locator;

    /**
     * A decoder for a query that selects each stored column's {@link #expression}.
     *
     * @param temporals for each column of dates or times, its reader; null for the others
     */
    public RowDecoder(
            String origin,
            List<Column> columns,
            @Nullable TemporalReader[] temporals,
            long firstLocator,
            Emitter emitter) {
        values = new RowValues(origin, columns);
        this.columns = columns;
        this.temporals = temporals;
        this.emitter = emitter;
        wires = new Wire[columns.size()];
        unsigned = new boolean[columns.size()];
        batch = Batch.of(columns.stream().map(Column::type).toList());
        locator = firstLocator;
    }

    /** What to select so that a column arrives exactly. */
    public static String expression(Column column) {
        return expression(column, false);
    }

    /** The same, for rows that are to be stored in the same character set again if {@code verbatim}. */
    public static String expression(Column column, boolean verbatim) {
        MysqlType type = MysqlType.of(column).orElseThrow();
        String name = Spelling.name(column.name());
        if (type.charset().equals("ascii")) {
            return "CAST(" + name + " AS BINARY)";
        }
        if (type.charset().matches("(?!utf|ucs|latin1$).+")) {
            // The server would send a question mark for a byte that stands for no character. This is not UTF-8 instead.
            String converted = "CONVERT(" + name + " USING utf8mb4)";
            String bytes = "CAST(" + name + " AS BINARY)";
            // Some sets have two codes for a character, and only one would come back.
            String lost = verbatim
                    ? "CAST(CONVERT(" + converted + " USING " + type.charset() + ") AS BINARY) <> " + bytes
                    : "char_length(replace(" + converted + ", '?', '')) <> char_length(replace(" + name + ", '?', ''))";
            return "if(" + lost + ", concat(X'ff', " + bytes + "), CAST(" + converted + " AS BINARY))";
        }
        return switch (type.name()) {
            case "bit" -> "CAST(" + name + " AS UNSIGNED)";
            case "decimal" -> type.base().endsWith("zerofill") ? name + " + 0" : name;
            // Microseconds, since the session's zone may have an hour twice. The zero date is 0.
            case "timestamp" ->
                "if(" + name + " IS NULL, NULL, ifnull(CAST(unix_timestamp(" + name + ") * 1000000 AS SIGNED), 0))";
            default -> name;
        };
    }

    @Override
    public void start(List<ColumnDecoder> sent) {
        for (int index = 0; index < wires.length; index++) {
            Kind kind = columns.get(index).type().kind();
            unsigned[index] = !sent.get(index).isSigned();
            wires[index] = switch (sent.get(index).getType()) {
                case TINYINT -> Wire.INT8;
                case SMALLINT, YEAR -> Wire.INT16;
                case MEDIUMINT, INTEGER -> Wire.INT32;
                case BIGINT -> Wire.INT64;
                case FLOAT -> Wire.FLOAT;
                case DOUBLE -> Wire.DOUBLE;
                case DATE, NEWDATE, DATETIME, TIMESTAMP -> Wire.DATE;
                case TIME -> Wire.TIME;
                default ->
                    kind == Kind.UUID
                            ? Wire.UUID
                            : kind == Kind.BINARY || kind == Kind.DECIMAL ? Wire.BYTES : Wire.TEXT;
            };
        }
    }

    @Override
    public void accept(byte[] packet) {
        int at = (FIRST_NULL_BIT + wires.length + 7) / Byte.SIZE;
        for (int index = 0; index < wires.length; index++) {
            int bit = FIRST_NULL_BIT + index;
            if ((packet[bit >> 3] >> (bit & 7) & 1) != 0) {
                batch.column(index).addNull();
            } else {
                at = read(index, packet, at, batch.column(index));
            }
        }
        values.finish(batch);
        batch.endRow(locator++);
        if (batch.isFull()) {
            Batch full = batch;
            batch = full.next();
            emitter.emit(full);
        }
    }

    /** Emits the last rows. */
    public void finish() {
        if (batch.size() > 0) {
            emitter.emit(batch);
        }
    }

    /** Adds one value that is not NULL, and returns where the next starts. */
    private int read(int index, byte[] packet, int at, Vector out) {
        switch (wires[index]) {
            case INT8 -> {
                addInteger(index, unsigned[index] ? packet[at] & 0xFF : packet[at], out);
                return at + 1;
            }
            case INT16 -> {
                int value = (packet[at] & 0xFF) | (packet[at + 1] << Byte.SIZE);
                addInteger(index, unsigned[index] ? value & 0xFFFF : value, out);
                return at + Short.BYTES;
            }
            case INT32 -> {
                int value = (int) INT.get(packet, at);
                addInteger(index, unsigned[index] ? Integer.toUnsignedLong(value) : value, out);
                return at + Integer.BYTES;
            }
            case INT64 -> {
                addInteger(index, (long) LONG.get(packet, at), out);
                return at + Long.BYTES;
            }
            case FLOAT -> {
                out.addDouble(Float.intBitsToFloat((int) INT.get(packet, at)));
                return at + Float.BYTES;
            }
            case DOUBLE -> {
                out.addLong((long) LONG.get(packet, at));
                return at + Double.BYTES;
            }
            case DATE, TIME -> {
                TemporalReader reader = requireNonNull(temporals[index]);
                values.check(
                        index,
                        reader,
                        wires[index] == Wire.DATE ? reader.readDate(packet, at, out) : reader.readTime(packet, at, out),
                        out);
                return at + 1 + packet[at];
            }
            default -> {
                return readBytes(index, packet, at, out);
            }
        }
    }

    private void addInteger(int index, long value, Vector out) {
        TemporalReader reader = temporals[index];
        if (reader != null) {
            values.check(index, reader, reader.readInstant(value, out), out);
        } else {
            RowValues.addInteger(value, out);
        }
    }

    private int readBytes(int index, byte[] packet, int at, Vector out) {
        int length = packet[at] & 0xFF;
        int from = at + 1;
        if (length > LONGEST_SHORT_LENGTH) {
            // The first byte says whether two, three or eight follow.
            from += length == 0xFC ? 2 : length == 0xFD ? 3 : Long.BYTES;
            length = (int) INT.get(packet, at + 1) & (length == 0xFC ? 0xFFFF : length == 0xFD ? 0xFFFFFF : -1);
        }
        int to = from + length;
        if (wires[index] == Wire.UUID) {
            String wrong = UUIDS.parse(packet, from, to, out);
            if (wrong != null) {
                values.refuse(index, Arrays.copyOfRange(packet, from, to), wrong, out);
            }
        } else if (wires[index] == Wire.BYTES) {
            out.addBytes(packet, from, to);
        } else {
            values.addText(index, packet, from, to, out);
        }
        return to;
    }
}
