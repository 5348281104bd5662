package dev.millrace.sql.postgres.copy;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sql.jdbc.Sql;
import java.util.List;
import java.util.UUID;

/** Reads rows in COPY's binary format into batches. For one thread. */
public final class BinaryDecoder {
    private final List<Column> columns;
    private final Kind[] kinds;
    private long locator;

    /** A decoder for a query that selects each column's {@link #expression}. */
    public BinaryDecoder(List<Column> columns, long firstLocator) {
        this.columns = columns;
        kinds = columns.stream().map(column -> column.type().kind()).toArray(Kind[]::new);
        locator = firstLocator;
    }

    /** What to select so that a column arrives in a form that this class knows. */
    public static String expression(Column column) {
        String name = Sql.name(column.name());
        return switch (column.type().kind()) {
            case JSON -> name + "::text";
            // A cast is not always the type's own text, and IS NULL also holds for a composite of NULLs.
            case NATIVE -> "CASE WHEN num_nulls(" + name + ") = 0 THEN format('%s', " + name + ") END";
            default -> name;
        };
    }

    Batch newBatch() {
        return Batch.of(columns.stream().map(Column::type).toList());
    }

    void decode(byte[] wire, int from, Batch batch) {
        int at = from + Short.BYTES;
        for (int index = 0; index < kinds.length; index++) {
            int length = (int) Wire.INT.get(wire, at);
            at += Integer.BYTES;
            Vector out = batch.column(index);
            if (length == Wire.NULL) {
                out.addNull();
                continue;
            }
            add(index, wire, at, length, batch);
            at += length;
        }
        batch.endRow(locator++);
    }

    /** Adds a value that is not NULL to a column of the batch's next row. */
    public void add(int column, byte[] wire, int at, int length, Batch batch) {
        Vector out = batch.column(column);
        if (!read(kinds[column], wire, at, length, out)) {
            out.addNull();
            batch.reject(
                    batch.size(),
                    "column " + columns.get(column).name() + ": the timestamp is after the year 294246",
                    null);
        }
    }

    /** Adds one value that is not NULL, and returns false if it cannot be represented. */
    private static boolean read(Kind kind, byte[] wire, int at, int length, Vector out) {
        return switch (kind) {
            case BOOLEAN -> add(wire[at], out);
            case INT16 -> add((short) Wire.SHORT.get(wire, at), out);
            case INT32 -> add((int) Wire.INT.get(wire, at), out);
            case INT64, DOUBLE, TIME -> add((long) Wire.LONG.get(wire, at), out);
            case FLOAT -> add(Double.doubleToRawLongBits(Float.intBitsToFloat((int) Wire.INT.get(wire, at))), out);
            case DATE -> {
                int days = (int) Wire.INT.get(wire, at);
                yield add(
                        days == Integer.MAX_VALUE
                                ? Long.MAX_VALUE
                                : days == Integer.MIN_VALUE ? Long.MIN_VALUE : days + Wire.EPOCH_DAYS,
                        out);
            }
            case TIMESTAMP, TIMESTAMPTZ -> {
                long micros = (long) Wire.LONG.get(wire, at);
                yield Wire.isInfinite(micros)
                        ? add(micros, out)
                        : micros < Long.MAX_VALUE - Wire.EPOCH_MICROS && add(micros + Wire.EPOCH_MICROS, out);
            }
            case DECIMAL -> {
                Numerics.decode(wire, at, out.data());
                out.endBytes();
                yield true;
            }
            case TEXT, BINARY, UUID, JSON, NATIVE -> {
                out.addBytes(wire, at, at + length);
                yield true;
            }
        };
    }

    private static boolean add(long value, Vector out) {
        out.addLong(value);
        return true;
    }
}
