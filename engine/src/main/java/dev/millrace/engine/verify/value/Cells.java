package dev.millrace.engine.verify.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.text.TextCodec;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * Values as bytes, each after a tag that says where it ends. So no value runs into the next, NULL is like no value, and
 * whole numbers sort in their own order.
 */
public final class Cells {
    /** The length of a cell that holds a long. */
    public static final int LONG_BYTES = 1 + Long.BYTES;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final int NULL = 0;
    private static final int NUMBER = 1;
    // The tags from here on count a short run's bytes, and the last stands before a long run's length.
    private static final int SHORT_RUN = 2;
    private static final int LONG_RUN = 255;

    private Cells() {}

    public static void put(Vector values, int row, ByteSink out) {
        if (values.isNull(row)) {
            out.put(NULL);
        } else if (values.type().kind().isBytes()) {
            putBytes(values.bytes(), values.start(row), values.end(row), out);
        } else {
            putLong(values.getLong(row), out);
        }
    }

    public static void putLong(long value, ByteSink out) {
        byte[] bytes = out.reserve(LONG_BYTES);
        bytes[out.size()] = NUMBER;
        LONGS.set(bytes, out.size() + 1, value ^ Long.MIN_VALUE);
        out.resize(out.size() + LONG_BYTES);
    }

    public static void putText(@Nullable String text, ByteSink out) {
        if (text == null) {
            out.put(NULL);
        } else {
            byte[] bytes = text.getBytes(UTF_8);
            putBytes(bytes, 0, bytes.length, out);
        }
    }

    private static void putBytes(byte[] bytes, int from, int to, ByteSink out) {
        out.put(Math.min(SHORT_RUN + to - from, LONG_RUN));
        if (SHORT_RUN + to - from >= LONG_RUN) {
            INTS.set(out.reserve(Integer.BYTES), out.size(), to - from);
            out.resize(out.size() + Integer.BYTES);
        }
        out.put(bytes, from, to);
    }

    public static boolean isNull(byte[] cells, int at) {
        return cells[at] == NULL;
    }

    /** Where the cell after this one starts. */
    public static int end(byte[] cells, int at) {
        int tag = cells[at] & 0xFF;
        return switch (tag) {
            case NULL -> at + 1;
            case NUMBER -> at + LONG_BYTES;
            case LONG_RUN -> start(cells, at) + (int) INTS.get(cells, at + 1);
            default -> at + 1 + tag - SHORT_RUN;
        };
    }

    public static int skip(byte[] cells, int from, int count) {
        int at = from;
        for (int left = count; left > 0; left--) {
            at = end(cells, at);
        }
        return at;
    }

    public static long getLong(byte[] cells, int at) {
        return (long) LONGS.get(cells, at + 1) ^ Long.MIN_VALUE;
    }

    /** Adds a cell's value to a vector of the type that it came from. */
    public static void get(byte[] cells, int at, Vector out) {
        switch (cells[at]) {
            case NULL -> out.addNull();
            case NUMBER -> out.addLong(getLong(cells, at));
            default -> out.addBytes(cells, start(cells, at), end(cells, at));
        }
    }

    /** A cell's text, or null for NULL. Not for bulk paths. */
    public static @Nullable String text(byte[] cells, int at, DataType type) {
        Vector value = new Vector(type, 1, 0);
        get(cells, at, value);
        return TextCodec.text(value, 0);
    }

    private static int start(byte[] cells, int at) {
        return at + 1 + (cells[at] == (byte) LONG_RUN ? Integer.BYTES : 0);
    }
}
