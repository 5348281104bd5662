package dev.millrace.sql.postgres.copy;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.EncodedRows;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sql.postgres.catalog.PostgresTypes;
import java.util.List;

/**
 * Writes batches in COPY's binary format. It first measures every row, and then fills in one column at a time, so that
 * each loop handles a single type.
 */
final class BinaryEncoder {
    private static final int JSONB_VERSION = 1;

    private final List<Column> columns;

    BinaryEncoder(List<Column> columns) {
        this.columns = columns;
    }

    EncodedRows encode(Batch batch) {
        int rows = batch.size();
        Vector[] vectors = new Vector[columns.size()];
        // First each row's length, and then the place where its next field goes.
        int[] cursors = new int[rows];
        int fixed = Short.BYTES;
        for (int index = 0; index < vectors.length; index++) {
            vectors[index] = wireValues(columns.get(index), batch.column(index), rows);
            int width = width(columns.get(index).type().kind());
            fixed += Integer.BYTES + width;
            measure(vectors[index], width, cursors);
        }
        int total = 0;
        for (int row = 0; row < rows; row++) {
            int length = fixed + cursors[row];
            cursors[row] = total;
            total = Math.addExact(total, length);
        }
        ByteSink out = new ByteSink(total);
        out.resize(total);
        putFieldCounts(out.array(), cursors, (short) vectors.length);
        for (int index = 0; index < vectors.length; index++) {
            int width = width(columns.get(index).type().kind());
            if (width == 0) {
                putBytes(vectors[index], out.array(), cursors);
            } else {
                putNumbers(vectors[index], width, out.array(), cursors);
            }
        }
        return new EncodedRows(out, rows);
    }

    /** The bytes of a value, or 0 if that varies. */
    private static int width(Kind kind) {
        return switch (kind) {
            case BOOLEAN -> 1;
            case INT16 -> 2;
            case INT32, FLOAT, DATE -> 4;
            case INT64, DOUBLE, TIME, TIMESTAMP, TIMESTAMPTZ -> 8;
            default -> 0;
        };
    }

    /** The values as the wire has them: the low bytes of each long, or each run of bytes. */
    private static Vector wireValues(Column column, Vector values, int rows) {
        return switch (column.type().kind()) {
            case DECIMAL -> recode(values, rows, true);
            case JSON -> PostgresTypes.declare(column).equals("jsonb") ? recode(values, rows, false) : values;
            case FLOAT, DATE, TIMESTAMP, TIMESTAMPTZ ->
                rebase(values, rows, column.type().kind());
            default -> values;
        };
    }

    private static Vector recode(Vector values, int rows, boolean numeric) {
        Vector wire = new Vector(values.type(), rows, values.data().size() + 10 * rows);
        for (int row = 0; row < rows; row++) {
            if (values.isNull(row)) {
                wire.addNull();
            } else if (numeric) {
                Numerics.encode(values.bytes(), values.start(row), values.end(row), wire.data());
                wire.endBytes();
            } else {
                wire.data().put(JSONB_VERSION);
                wire.addBytes(values.bytes(), values.start(row), values.end(row));
            }
        }
        return wire;
    }

    /** A finite value past PostgreSQL's range is moved to just short of infinity, where the server refuses it. */
    private static Vector rebase(Vector values, int rows, Kind kind) {
        Vector wire = new Vector(values.type(), rows, 0);
        long epoch = kind == Kind.DATE ? Wire.EPOCH_DAYS : Wire.EPOCH_MICROS;
        long highest = kind == Kind.DATE ? Integer.MAX_VALUE : Long.MAX_VALUE;
        for (int row = 0; row < rows; row++) {
            long value = values.getLong(row);
            if (values.isNull(row)) {
                wire.addNull();
            } else if (kind == Kind.FLOAT) {
                wire.addLong(Float.floatToRawIntBits((float) values.getDouble(row)));
            } else if (Wire.isInfinite(value)) {
                wire.addLong(value > 0 ? highest : -highest - 1);
            } else {
                wire.addLong(Math.min(Math.max(value, epoch - highest) - epoch, highest - 1));
            }
        }
        return wire;
    }

    private static void measure(Vector values, int width, int[] lengths) {
        if (width == 0) {
            for (int row = 0; row < lengths.length; row++) {
                lengths[row] += values.end(row) - values.start(row);
            }
        } else if (values.hasNulls()) {
            for (int row = 0; row < lengths.length; row++) {
                lengths[row] -= values.isNull(row) ? width : 0;
            }
        }
    }

    private static void putFieldCounts(byte[] out, int[] cursors, short count) {
        for (int row = 0; row < cursors.length; row++) {
            Wire.SHORT.set(out, cursors[row], count);
            cursors[row] += Short.BYTES;
        }
    }

    private static void putNumbers(Vector values, int width, byte[] out, int[] cursors) {
        for (int row = 0; row < cursors.length; row++) {
            int at = cursors[row] + Integer.BYTES;
            boolean missing = values.isNull(row);
            Wire.INT.set(out, cursors[row], missing ? Wire.NULL : width);
            cursors[row] = missing ? at : at + width;
            if (!missing) {
                long value = values.getLong(row);
                switch (width) {
                    case 8 -> Wire.LONG.set(out, at, value);
                    case 4 -> Wire.INT.set(out, at, (int) value);
                    case 2 -> Wire.SHORT.set(out, at, (short) value);
                    default -> out[at] = (byte) value;
                }
            }
        }
    }

    private static void putBytes(Vector values, byte[] out, int[] cursors) {
        byte[] bytes = values.bytes();
        int start = 0;
        for (int row = 0; row < cursors.length; row++) {
            int length = values.end(row) - start;
            Wire.INT.set(out, cursors[row], values.isNull(row) ? Wire.NULL : length);
            System.arraycopy(bytes, start, out, cursors[row] + Integer.BYTES, length);
            cursors[row] += Integer.BYTES + length;
            start += length;
        }
    }
}
