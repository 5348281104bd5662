package dev.millrace.sdk.internal.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sdk.batch.ByteSink;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs of bytes as one: each is a 32-bit big-endian length, or -1 for none, and then its bytes. */
public final class Fields {
    private static final VarHandle INTEGERS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);

    private Fields() {}

    public static void put(byte @Nullable [] field, ByteSink out) {
        putLength(field == null ? -1 : field.length, out);
        if (field != null) {
            out.put(field);
        }
    }

    public static void put(String field, ByteSink out) {
        put(field.getBytes(UTF_8), out);
    }

    public static void putLength(int length, ByteSink out) {
        INTEGERS.set(out.reserve(Integer.BYTES), out.size(), length);
        out.resize(out.size() + Integer.BYTES);
    }

    public static byte[] join(List<byte @Nullable []> fields) {
        ByteSink out = new ByteSink(64);
        fields.forEach(field -> put(field, out));
        return out.toArray();
    }

    public static List<byte @Nullable []> split(byte[] joined) {
        List<byte @Nullable []> fields = new ArrayList<>();
        for (ByteBuffer in = ByteBuffer.wrap(joined); in.hasRemaining(); ) {
            fields.add(take(in));
        }
        return fields;
    }

    /** Reads the next one, and throws {@link BufferUnderflowException} if it is cut short. */
    public static byte @Nullable [] take(ByteBuffer in) {
        int length = in.getInt();
        if (length > in.remaining()) {
            throw new BufferUnderflowException();
        }
        if (length < 0) {
            return null;
        }
        byte[] field = new byte[length];
        in.get(field);
        return field;
    }

    /** The same, with none read as empty. */
    public static byte[] bytes(ByteBuffer in) {
        return Objects.requireNonNullElseGet(take(in), () -> new byte[0]);
    }

    public static String text(ByteBuffer in) {
        return new String(bytes(in), UTF_8);
    }
}
