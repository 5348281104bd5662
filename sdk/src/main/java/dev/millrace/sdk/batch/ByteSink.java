package dev.millrace.sdk.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A growing run of bytes. For one thread at a time. */
public final class ByteSink {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());
    private static final int SHORT_BYTES = 2 * Long.BYTES;

    private byte[] bytes;
    private int size;

    public ByteSink(int capacity) {
        bytes = new byte[capacity];
    }

    /** A sink that holds, and now owns, these bytes. */
    public static ByteSink of(byte[] content) {
        ByteSink sink = new ByteSink(0);
        sink.bytes = content;
        sink.size = content.length;
        return sink;
    }

    public int size() {
        return size;
    }

    /** The backing array, valid until the next write. */
    public byte[] array() {
        return bytes;
    }

    /** Makes room for {@code count} more bytes and returns the backing array, to be filled before {@link #resize}. */
    public byte[] reserve(int count) {
        if (count > bytes.length - size) {
            bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, count), size + (size >> 1)));
        }
        return bytes;
    }

    /** Cuts the content short, or takes in bytes that were written straight into reserved room. */
    public void resize(int newSize) {
        size = newSize;
    }

    public void put(int value) {
        reserve(1)[size++] = (byte) value;
    }

    public void put(byte[] source, int from, int to) {
        if (to - from <= SHORT_BYTES && from <= source.length - SHORT_BYTES && size <= bytes.length - SHORT_BYTES) {
            // Copying too much is quicker than finding out how much.
            long second = (long) LONGS.get(source, from + Long.BYTES);
            LONGS.set(bytes, size, (long) LONGS.get(source, from));
            LONGS.set(bytes, size + Long.BYTES, second);
        } else {
            System.arraycopy(source, from, reserve(to - from), size, to - from);
        }
        size += to - from;
    }

    public void put(byte[] source) {
        put(source, 0, source.length);
    }

    public void put(String text) {
        put(text.getBytes(UTF_8));
    }

    /** A copy of the content. */
    public byte[] toArray() {
        return Arrays.copyOf(bytes, size);
    }

    /** The content as UTF-8 text. */
    @Override
    public String toString() {
        return new String(bytes, 0, size, UTF_8);
    }
}
