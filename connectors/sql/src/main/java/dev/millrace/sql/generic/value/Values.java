package dev.millrace.sql.generic.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.text.TextCodec;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Turns a vector's values into objects and back: Boolean, Long, Double, BigDecimal, String, byte[], UUID, LocalDate,
 * LocalTime, LocalDateTime, and OffsetDateTime in UTC.
 */
public final class Values {
    private static final long MICROS_PER_SECOND = 1_000_000;
    private static final long MICROS_PER_DAY = 86_400 * MICROS_PER_SECOND;
    private static final int NANOS_PER_MICRO = 1000;

    // Within these years every value fits a vector, and none is a driver's stand-in for infinity.
    private static final int MAX_YEAR = 290_000;
    private static final int MAX_PLAIN_SCALE = 2000;

    private Values() {}

    /**
     * Adds a value that a cell of one type has read to a vector of any type.
     *
     * @return null, or else what is wrong, as the end of a sentence; then nothing was added
     */
    public static @Nullable String add(Object value, DataType type, Vector out, TextCodec codec) {
        if (type.kind() == out.type().kind() && out.type().holds(type) && addDirectly(value, out)) {
            return null;
        }
        if (value instanceof Unreadable odd && !odd.text().matches("NaN|-?Infinity")) {
            return odd.problem();
        } else if (value instanceof String text && !isWellFormed(text)) {
            return "has half of a UTF-16 surrogate pair, which is no character";
        } else if (value instanceof Temporal time && isRemote(time)) {
            return "is infinite or too remote for the driver to give exactly; convert it with --query";
        } else if (value instanceof Temporal time
                && hasNanoseconds(time)
                && out.type().kind().hasClock()) {
            return "has nanoseconds, which do not fit; keep them with --type COLUMN=text";
        }
        byte[] text = text(value, type).getBytes(UTF_8);
        return codec.parse(text, 0, text.length, out);
    }

    /** The text of a value that a cell of this type has read. */
    public static String text(Object value, DataType type) {
        if (value instanceof String text) {
            return text;
        } else if (value instanceof Unreadable odd) {
            return odd.text();
        } else if (value instanceof BigDecimal number) {
            return Math.abs((long) number.scale()) > MAX_PLAIN_SCALE ? number.toString() : number.toPlainString();
        }
        Vector one = new Vector(type, 1, 16);
        return addDirectly(value, one)
                ? requireNonNull(TextCodec.text(one, 0))
                : value.toString().replace('T', ' ').replace("Z", "+00:00");
    }

    /** Returns false for a value that must go through its text, to be checked. */
    private static boolean addDirectly(Object value, Vector out) {
        if (value instanceof Long number && isInRange(number, out.type().kind())) {
            out.addLong(number);
        } else if (value instanceof Double number) {
            out.addDouble(number);
        } else if (value instanceof Boolean flag) {
            out.addLong(flag ? 1 : 0);
        } else if (value instanceof byte[] bytes) {
            out.addBytes(bytes, 0, bytes.length);
        } else if (value instanceof UUID id) {
            out.data()
                    .put(ByteBuffer.allocate(2 * Long.BYTES)
                            .putLong(id.getMostSignificantBits())
                            .putLong(id.getLeastSignificantBits())
                            .array());
            out.endBytes();
        } else if (value instanceof Temporal time && !isRemote(time) && !hasNanoseconds(time)) {
            out.addLong(number(time));
        } else {
            return false;
        }
        return true;
    }

    /** A driver may call a column narrower than it is. */
    private static boolean isInRange(long number, Kind kind) {
        return kind == Kind.INT16 ? number == (short) number : kind != Kind.INT32 || number == (int) number;
    }

    private static long number(Temporal time) {
        if (time instanceof LocalDate date) {
            return date.toEpochDay();
        }
        long days = time instanceof LocalTime ? 0 : time.getLong(ChronoField.EPOCH_DAY);
        return days * MICROS_PER_DAY + time.getLong(ChronoField.MICRO_OF_DAY);
    }

    private static boolean isRemote(Temporal time) {
        return !(time instanceof LocalTime) && Math.abs(time.getLong(ChronoField.YEAR)) > MAX_YEAR;
    }

    private static boolean hasNanoseconds(Temporal time) {
        return !(time instanceof LocalDate) && time.getLong(ChronoField.NANO_OF_SECOND) % NANOS_PER_MICRO != 0;
    }

    private static boolean isWellFormed(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (Character.isSurrogate(text.charAt(at))) {
                return UTF_8.newEncoder().canEncode(text);
            }
        }
        return true;
    }
}
