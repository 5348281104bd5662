package dev.millrace.file.format.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.parser.BadInputException;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.text.Ascii;
import dev.millrace.sdk.text.TextCodec;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.UUID;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Turns one leaf's stored values into ours. For one thread. */
final class Values {
    private static final long MICROS_PER_DAY = 86_400_000_000L;
    private static final long JULIAN_DAY_OF_EPOCH = 2_440_588;
    private static final long NANOS_PER_MICRO = 1000;
    private static final int MAX_NUMBER_BYTES = 512;

    private final Primitive primitive;
    private final TextCodec codec;
    private final ByteSink bytes = new ByteSink(64);

    Values(Primitive primitive) {
        this.primitive = primitive;
        codec = TextCodec.of(primitive.type());
    }

    /** Adds the next value and returns null. If it does not fit its type, it adds NULL and returns the value's text. */
    byte @Nullable [] read(ValuesReader reader, Vector out) {
        switch (primitive.physical()) {
            case BOOLEAN -> out.addLong(reader.readBoolean() ? 1 : 0);
            case FLOAT -> out.addDouble(reader.readFloat());
            case DOUBLE -> out.addDouble(reader.readDouble());
            case INT32 -> {
                int value = reader.readInteger();
                return addWhole(primitive.unsigned() ? Integer.toUnsignedLong(value) : value, out);
            }
            case INT64 -> {
                return addWhole(reader.readLong(), out);
            }
            default -> {
                return addBytes(reader.readBytes().toByteBuffer(), out);
            }
        }
        return null;
    }

    private byte @Nullable [] addWhole(long value, Vector out) {
        switch (primitive.meaning()) {
            case DECIMAL -> {
                if (primitive.unsigned() && value < 0) {
                    out.data().put(Long.toUnsignedString(value));
                } else {
                    Ascii.putDecimal(value, primitive.places(), out.data());
                }
                out.endBytes();
            }
            // DuckDB writes the infinities as the extremes.
            case DATE -> out.addLong(Math.abs(value) >= Integer.MAX_VALUE ? infinity(value) : value);
            case TIME, TIMESTAMP, TIMESTAMPTZ -> {
                return addClock(value, out);
            }
            case INT16 -> {
                if (value != (short) value) {
                    return unfit(Long.toString(value), out);
                }
                out.addLong(value);
            }
            default -> out.addLong(value);
        }
        return null;
    }

    private static long infinity(long sign) {
        return sign > 0 ? Long.MAX_VALUE : Long.MIN_VALUE;
    }

    private byte @Nullable [] addClock(long value, Vector out) {
        if (primitive.places() == Primitive.NANOS) {
            return addMicros(Math.floorDiv(value, NANOS_PER_MICRO), (int) Math.floorMod(value, NANOS_PER_MICRO), out);
        }
        if (value == Long.MAX_VALUE || value <= -Long.MAX_VALUE) {
            return addMicros(infinity(value), 0, out);
        }
        if (primitive.places() == Primitive.MICROS) {
            return addMicros(value, 0, out);
        }
        return Math.abs(value) > Long.MAX_VALUE / 1000
                ? unfit(Instant.ofEpochMilli(value).toString(), out)
                : addMicros(value * 1000, 0, out);
    }

    private byte @Nullable [] addMicros(long micros, int nanos, Vector out) {
        Kind kind = primitive.meaning();
        if (kind == Kind.TIME && (micros < 0 || micros > MICROS_PER_DAY || (micros == MICROS_PER_DAY && nanos > 0))) {
            return unfit(micros + " microseconds", out);
        }
        if (nanos == 0 && primitive.type().kind() == kind) {
            out.addLong(micros);
            return null;
        }
        Instant instant = Instant.EPOCH.plus(micros, ChronoUnit.MICROS).plusNanos(nanos);
        String text = (kind == Kind.TIME
                        ? DateTimeFormatter.ISO_LOCAL_TIME
                        : kind == Kind.TIMESTAMP
                                ? DateTimeFormatter.ISO_LOCAL_DATE_TIME
                                : DateTimeFormatter.ISO_OFFSET_DATE_TIME)
                .format(instant.atOffset(ZoneOffset.UTC));
        if (primitive.type().kind() == kind) {
            return unfit(text, out);
        }
        out.data().put(text);
        out.endBytes();
        return null;
    }

    private byte @Nullable [] addBytes(ByteBuffer value, Vector out) {
        int length = value.remaining();
        if (length > Batch.MAX_RECORD_BYTES || (primitive.meaning() == Kind.DECIMAL && length > MAX_NUMBER_BYTES)) {
            throw new BadInputException("has a value of " + length + " bytes, which is over the limit.");
        }
        byte[] text = value.hasArray() ? value.array() : bytes.reserve(length);
        int from = value.hasArray() ? value.arrayOffset() + value.position() : 0;
        if (!value.hasArray()) {
            value.duplicate().get(text, 0, length);
        }
        if (primitive.physical() == Type.INT96) {
            ByteBuffer parts = ByteBuffer.wrap(text, from, length).order(ByteOrder.LITTLE_ENDIAN);
            long nanos = parts.getLong();
            long micros = Math.addExact(
                    Math.multiplyExact(parts.getInt() - JULIAN_DAY_OF_EPOCH, MICROS_PER_DAY),
                    Math.floorDiv(nanos, NANOS_PER_MICRO));
            return addMicros(micros, (int) Math.floorMod(nanos, NANOS_PER_MICRO), out);
        }
        switch (primitive.meaning()) {
            case BINARY, UUID -> out.addBytes(text, from, from + length);
            case FLOAT -> out.addDouble(half((text[from] & 0xFF) | (text[from + 1] << 8)));
            case DECIMAL -> {
                BigInteger unscaled = length == 0 ? BigInteger.ZERO : new BigInteger(text, from, length);
                if (unscaled.bitLength() < Long.SIZE) {
                    return addWhole(unscaled.longValue(), out);
                }
                out.data().put(new BigDecimal(unscaled, primitive.places()).toPlainString());
                out.endBytes();
            }
            default -> {
                if (codec.parse(text, from, from + length, out) != null) {
                    out.addNull();
                    return Arrays.copyOfRange(text, from, from + length);
                }
            }
        }
        return null;
    }

    /** The value of a 16-bit float. */
    private static double half(int bits) {
        int exponent = bits >> 10 & 31;
        int fraction = bits & 1023;
        double magnitude = exponent == 31
                ? (fraction == 0 ? Double.POSITIVE_INFINITY : Double.NaN)
                : exponent == 0 ? Math.scalb((double) fraction, -24) : Math.scalb(1024.0 + fraction, exponent - 25);
        return (bits & 0x8000) == 0 ? magnitude : -magnitude;
    }

    private static byte[] unfit(String text, Vector out) {
        out.addNull();
        return text.getBytes(UTF_8);
    }
}
