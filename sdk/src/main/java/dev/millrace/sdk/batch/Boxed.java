package dev.millrace.sdk.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sdk.schema.Kind;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A vector's values as Java objects, for code that takes one at a time. */
public final class Boxed {
    private static final long MICROS_PER_SECOND = 1_000_000;
    private static final long MICROS_PER_DAY = 86_400 * MICROS_PER_SECOND;
    private static final int NANOS_PER_MICRO = 1000;

    private Boxed() {}

    /** The object for a value that is not NULL, or null if JDBC has none, as for infinite dates and 24:00. */
    public static @Nullable Object get(Vector values, int row) {
        Kind kind = values.type().kind();
        if (kind.isBytes()) {
            return fromBytes(kind, values.bytes(), values.start(row), values.end(row));
        }
        long number = values.getLong(row);
        boolean infinite = number == Long.MAX_VALUE || number == Long.MIN_VALUE;
        return switch (kind) {
            case BOOLEAN -> Boolean.valueOf(number != 0);
            case FLOAT, DOUBLE -> Double.valueOf(values.getDouble(row));
            case DATE -> infinite ? null : LocalDate.ofEpochDay(number);
            case TIME -> number == MICROS_PER_DAY ? null : LocalTime.ofNanoOfDay(number * NANOS_PER_MICRO);
            case TIMESTAMP -> infinite ? null : wallClock(number);
            case TIMESTAMPTZ -> infinite ? null : wallClock(number).atOffset(ZoneOffset.UTC);
            default -> Long.valueOf(number);
        };
    }

    private static Object fromBytes(Kind kind, byte[] bytes, int start, int end) {
        if (kind == Kind.BINARY) {
            return Arrays.copyOfRange(bytes, start, end);
        } else if (kind == Kind.UUID) {
            ByteBuffer halves = ByteBuffer.wrap(bytes, start, end - start);
            return new UUID(halves.getLong(), halves.getLong());
        }
        String text = new String(bytes, start, end - start, UTF_8);
        // NaN and the infinities stay text, which a database that has them can read.
        return kind == Kind.DECIMAL && bytes[end - 1] <= '9' ? new BigDecimal(text) : text;
    }

    private static LocalDateTime wallClock(long micros) {
        return LocalDateTime.ofEpochSecond(
                Math.floorDiv(micros, MICROS_PER_SECOND),
                (int) Math.floorMod(micros, MICROS_PER_SECOND) * NANOS_PER_MICRO,
                ZoneOffset.UTC);
    }
}
