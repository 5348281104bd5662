package dev.millrace.sql.sqlite.image;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.EncodedRows;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.schema.Kind;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.List;

/**
 * Writes rows in SQLite's record format: a header with its own length and each value's serial type, and then the values.
 * Each record follows its length as an int. Nothing is packed tightly, since SQLite decodes it straight away.
 */
public final class Records {
    static final VarHandle SHORT = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
    static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    // Serial types. A blob's or text's is its base plus twice its length.
    private static final int NULL = 0;
    private static final int INTEGER = 6;
    private static final int REAL = 7;
    private static final int BLOB = 12;
    private static final int TEXT = 13;

    private static final int MAX_VARINT_BYTES = 5;
    private static final byte[] NAN = "NaN".getBytes(US_ASCII);

    private Records() {}

    /** Encodes vectors of longs, doubles, text or binary. NaN becomes text, because SQLite would make it NULL. */
    public static EncodedRows encode(List<Vector> columns, int rows) {
        Vector[] vectors = columns.toArray(new Vector[0]);
        int[] types = columns.stream()
                .mapToInt(values -> serialType(values.type().kind()))
                .toArray();
        long room = (long) rows * (Integer.BYTES + Short.BYTES + Long.BYTES * vectors.length);
        for (Vector values : vectors) {
            room += values.data().size() + (values.type().kind().isBytes() ? 0 : rows);
        }
        ByteSink out = new ByteSink(Math.toIntExact(room));
        int at = 0;
        for (int row = 0; row < rows; row++) {
            at = putRecord(vectors, types, row, out.array(), at);
        }
        out.resize(at);
        return new EncodedRows(out, rows);
    }

    /** Writes a number in groups of seven bits, highest first, and returns where it ends. */
    static int putVarint(long value, byte[] out, int from) {
        int at = from;
        for (int shift = 7 * (varintLength(value) - 1); shift > 0; shift -= 7) {
            out[at++] = (byte) (0x80 | value >> shift);
        }
        out[at] = (byte) (value & 0x7F);
        return at + 1;
    }

    static int varintLength(long value) {
        return value < 1 << 7 ? 1 : value < 1 << 14 ? 2 : value < 1 << 21 ? 3 : value < 1 << 28 ? 4 : MAX_VARINT_BYTES;
    }

    private static int serialType(Kind kind) {
        return kind == Kind.BINARY ? BLOB : kind.isBytes() ? TEXT : kind.isFloating() ? REAL : INTEGER;
    }

    private static int putRecord(Vector[] vectors, int[] types, int row, byte[] out, int from) {
        int start = from + Integer.BYTES;
        int at = start + Short.BYTES;
        for (int column = 0; column < vectors.length; column++) {
            Vector values = vectors[column];
            if (values.isNull(row)) {
                out[at++] = NULL;
            } else if (types[column] >= BLOB) {
                at = putVarint(types[column] + 2L * (values.end(row) - values.start(row)), out, at);
            } else {
                out[at++] = (byte) (isNan(values, types[column], row) ? TEXT + 2 * NAN.length : types[column]);
            }
        }
        // The header's length always takes two bytes, which is enough for the most columns that a table may have.
        SHORT.set(out, start, (short) (0x8000 | (at - start) >> 7 << 8 | ((at - start) & 0x7F)));
        for (int column = 0; column < vectors.length; column++) {
            at = vectors[column].isNull(row) ? at : putValue(vectors[column], types[column], row, out, at);
        }
        INT.set(out, from, at - start);
        return at;
    }

    private static int putValue(Vector values, int type, int row, byte[] out, int at) {
        if (type >= BLOB) {
            int length = values.end(row) - values.start(row);
            System.arraycopy(values.bytes(), values.start(row), out, at, length);
            return at + length;
        }
        if (isNan(values, type, row)) {
            System.arraycopy(NAN, 0, out, at, NAN.length);
            return at + NAN.length;
        }
        LONG.set(out, at, values.getLong(row));
        return at + Long.BYTES;
    }

    private static boolean isNan(Vector values, int type, int row) {
        return type == REAL && Double.isNaN(values.getDouble(row));
    }
}
