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
    private final Field[] fields;
    private long locator;

    /** Adds one value that is not NULL, and returns false if it cannot be represented. */
    private interface Field {
        boolean read(byte[] wire, int at, int length, Vector out);
    }

    /** A decoder for a query that selects each column's {@link #expression}. */
    public BinaryDecoder(List<Column> columns, long firstLocator) {
        this.columns = columns;
        fields = columns.stream().map(column -> field(column.type().kind())).toArray(Field[]::new);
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
        for (int index = 0; index < fields.length; index++) {
            int length = (int) Wire.INT.get(wire, at);
            at += Integer.BYTES;
            Vector out = batch.column(index);
            if (length == Wire.NULL) {
                out.addNull();
                continue;
            }
            if (!fields[index].read(wire, at, length, out)) {
                out.addNull();
                batch.reject(
                        batch.size(),
                        "column " + columns.get(index).name() + ": the timestamp is after the year 294246",
                        null);
            }
            at += length;
        }
        batch.endRow(locator++);
    }

    private static Field field(Kind kind) {
        return switch (kind) {
            case BOOLEAN -> (wire, at, length, out) -> add(wire[at], out);
            case INT16 -> (wire, at, length, out) -> add((short) Wire.SHORT.get(wire, at), out);
            case INT32 -> (wire, at, length, out) -> add((int) Wire.INT.get(wire, at), out);
            case INT64, DOUBLE, TIME -> (wire, at, length, out) -> add((long) Wire.LONG.get(wire, at), out);
            case FLOAT ->
                (wire, at, length, out) ->
                        add(Double.doubleToRawLongBits(Float.intBitsToFloat((int) Wire.INT.get(wire, at))), out);
            case DATE ->
                (wire, at, length, out) -> {
                    int days = (int) Wire.INT.get(wire, at);
                    return add(
                            days == Integer.MAX_VALUE
                                    ? Long.MAX_VALUE
                                    : days == Integer.MIN_VALUE ? Long.MIN_VALUE : days + Wire.EPOCH_DAYS,
                            out);
                };
            case TIMESTAMP, TIMESTAMPTZ ->
                (wire, at, length, out) -> {
                    long micros = (long) Wire.LONG.get(wire, at);
                    return Wire.isInfinite(micros)
                            ? add(micros, out)
                            : micros < Long.MAX_VALUE - Wire.EPOCH_MICROS && add(micros + Wire.EPOCH_MICROS, out);
                };
            case DECIMAL ->
                (wire, at, length, out) -> {
                    Numerics.decode(wire, at, out.data());
                    out.endBytes();
                    return true;
                };
            case TEXT, BINARY, UUID, JSON, NATIVE ->
                (wire, at, length, out) -> {
                    out.addBytes(wire, at, at + length);
                    return true;
                };
        };
    }

    private static boolean add(long value, Vector out) {
        out.addLong(value);
        return true;
    }
}
