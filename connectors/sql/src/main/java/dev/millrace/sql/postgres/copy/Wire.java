package dev.millrace.sql.postgres.copy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.millrace.sdk.batch.ByteSink;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** The building blocks of COPY's binary format. */
final class Wire {
    static final VarHandle SHORT = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
    static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    /** The signature, no flags and no header extension. */
    static final byte[] HEADER = "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0".getBytes(ISO_8859_1);

    /** A field count of -1. */
    static final byte[] TRAILER = {-1, -1};

    /** The length that stands for NULL. */
    static final int NULL = -1;

    /** PostgreSQL counts from 2000-01-01. */
    static final long EPOCH_DAYS = 10_957;

    static final long EPOCH_MICROS = EPOCH_DAYS * 86_400_000_000L;

    private Wire() {}

    /** Whether text has the one character that PostgreSQL cannot store. */
    static boolean hasNul(ByteSink text) {
        byte[] bytes = text.array();
        long ones = 0x0101010101010101L;
        long borrows = 0;
        int at = 0;
        // Subtracting one sets a top bit that was clear only in a byte that was zero, or in a later one.
        for (; at <= text.size() - Long.BYTES; at += Long.BYTES) {
            long word = (long) LONG.get(bytes, at);
            borrows |= (word - ones) & ~word;
        }
        for (; at < text.size(); at++) {
            borrows |= bytes[at] == 0 ? 0x80 : 0;
        }
        return (borrows & (ones << 7)) != 0;
    }

    static boolean isInfinite(long dateOrTimestamp) {
        return dateOrTimestamp == Long.MAX_VALUE || dateOrTimestamp == Long.MIN_VALUE;
    }
}
