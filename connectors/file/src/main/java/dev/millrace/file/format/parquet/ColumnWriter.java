package dev.millrace.file.format.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.text.Ascii;
import dev.millrace.sdk.text.TextCodec;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Map;
import java.util.UUID;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.JsonType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.UUIDType;

/** How one column is stored, and the plain encoding of its values. Threads may share it. */
final class ColumnWriter {
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int LONG_DIGITS = 18;
    private static final int WIDE_DIGITS = 38;
    private static final int WIDE_BYTES = 16;

    private final String name;
    private final DataType type;
    // Decimals that Parquet has no type for are doubles if those hold them, and otherwise text.
    private final Kind stored;
    private final Type physical;

    ColumnWriter(Column column) {
        name = column.name();
        type = column.type();
        boolean bounded = type.scale() != DataType.ANY && type.size() <= WIDE_DIGITS;
        boolean floating =
                type.scale() == DataType.ANY && type.size() != DataType.ANY && type.size() <= DataType.DOUBLE_DIGITS;
        stored = type.kind() != Kind.DECIMAL || bounded ? type.kind() : floating ? Kind.DOUBLE : Kind.TEXT;
        physical = switch (stored) {
            case BOOLEAN -> Type.BOOLEAN;
            case INT16, INT32, DATE -> Type.INT32;
            case INT64, TIME, TIMESTAMP, TIMESTAMPTZ -> Type.INT64;
            case FLOAT -> Type.FLOAT;
            case DOUBLE -> Type.DOUBLE;
            case DECIMAL -> type.size() <= LONG_DIGITS ? Type.INT64 : Type.FIXED_LEN_BYTE_ARRAY;
            case UUID -> Type.FIXED_LEN_BYTE_ARRAY;
            case TEXT, NATIVE, JSON, BINARY -> Type.BYTE_ARRAY;
        };
    }

    String name() {
        return name;
    }

    Type physical() {
        return physical;
    }

    boolean isDecimalAsText() {
        return type.kind() == Kind.DECIMAL && stored == Kind.TEXT;
    }

    /** Whether the stored values are whole numbers, whose least and greatest let readers skip row groups. */
    boolean hasRange() {
        return physical == Type.INT32 || physical == Type.INT64;
    }

    SchemaElement element() {
        SchemaElement element =
                new SchemaElement(name).setType(physical).setRepetition_type(FieldRepetitionType.OPTIONAL);
        if (physical == Type.FIXED_LEN_BYTE_ARRAY) {
            element.setType_length(WIDE_BYTES);
        }
        TimeUnit micros = TimeUnit.MICROS(new MicroSeconds());
        return switch (stored) {
            case INT16 ->
                element.setLogicalType(LogicalType.INTEGER(new IntType((byte) Short.SIZE, true)))
                        .setConverted_type(ConvertedType.INT_16);
            case DATE ->
                element.setLogicalType(LogicalType.DATE(new DateType())).setConverted_type(ConvertedType.DATE);
            case TIME -> element.setLogicalType(LogicalType.TIME(new TimeType(false, micros)));
            case TIMESTAMP -> element.setLogicalType(LogicalType.TIMESTAMP(new TimestampType(false, micros)));
            case TIMESTAMPTZ ->
                element.setLogicalType(LogicalType.TIMESTAMP(new TimestampType(true, micros)))
                        .setConverted_type(ConvertedType.TIMESTAMP_MICROS);
            case DECIMAL ->
                element.setLogicalType(LogicalType.DECIMAL(new DecimalType(type.scale(), type.size())))
                        .setConverted_type(ConvertedType.DECIMAL)
                        .setScale(type.scale())
                        .setPrecision(type.size());
            case UUID -> element.setLogicalType(LogicalType.UUID(new UUIDType()));
            case JSON ->
                element.setLogicalType(LogicalType.JSON(new JsonType())).setConverted_type(ConvertedType.JSON);
            case TEXT, NATIVE ->
                element.setLogicalType(LogicalType.STRING(new StringType())).setConverted_type(ConvertedType.UTF8);
            default -> element;
        };
    }

    /** Notes the rows whose values the stored type has no form for. */
    void check(Vector values, Map<Integer, String> unfit) {
        boolean calendar = stored == Kind.DATE || stored == Kind.TIMESTAMP || stored == Kind.TIMESTAMPTZ;
        long limit = stored == Kind.DATE ? Integer.MAX_VALUE : Long.MAX_VALUE;
        for (int row = 0; (calendar || stored == Kind.DECIMAL) && row < values.size(); row++) {
            boolean finite = calendar
                    ? values.getLong(row) < limit && values.getLong(row) > -limit
                    : values.isNull(row) || Ascii.isDigit(values.bytes()[values.end(row) - 1]);
            if (!finite && !values.isNull(row)) {
                unfit.putIfAbsent(
                        row,
                        "column " + name + ": \"" + TextCodec.text(values, row) + "\" has no form in a Parquet " + type
                                + "; --type " + name + "=text would keep it");
            }
        }
    }

    /** Writes a page's definition levels and values, and notes their range. */
    void encode(Vector values, ByteSink out, Range range) {
        putLevels(values, out);
        range.nulls = values.nullCount();
        byte[] bytes = out.reserve(values.data().size()
                + (physical == Type.FIXED_LEN_BYTE_ARRAY ? WIDE_BYTES : Long.BYTES) * values.size());
        out.resize(
                switch (physical) {
                    case BOOLEAN -> putBooleans(values, bytes, out.size());
                    case INT32, INT64 -> putWhole(values, bytes, out.size(), range);
                    case FLOAT, DOUBLE -> putFloating(values, bytes, out.size());
                    default ->
                        stored == Kind.DECIMAL
                                ? putWide(values, bytes, out.size())
                                : putBytes(values, bytes, out.size());
                });
    }

    /** One run if there is no NULL, or else a bit for each row. */
    private static void putLevels(Vector values, ByteSink out) {
        int start = out.size();
        int groups = (values.size() + 7) / 8;
        out.reserve(Integer.BYTES);
        out.resize(start + Integer.BYTES);
        int header = values.hasNulls() ? groups << 1 | 1 : values.size() << 1;
        for (; header >= 0x80; header >>>= 7) {
            out.put(header | 0x80);
        }
        out.put(header);
        for (int group = 0; values.hasNulls() && group < groups; group++) {
            int nulls = 0;
            for (int row = 8 * group; row < Math.min(values.size(), 8 * group + 8); row++) {
                nulls |= (values.isNull(row) ? 1 : 0) << (row & 7);
            }

            out.put(~nulls);
        }
        if (!values.hasNulls()) {
            out.put(1);
        }
        INTS.set(out.array(), start, out.size() - start - Integer.BYTES);
    }

    private static int putBooleans(Vector values, byte[] bytes, int start) {
        Arrays.fill(bytes, start, start + values.size() / 8 + 1, (byte) 0);
        int count = 0;
        for (int row = 0; row < values.size(); row++) {
            if (!values.isNull(row)) {
                bytes[start + (count >> 3)] |= (byte) (values.getLong(row) << (count & 7));
                count++;
            }
        }
        return start + (count + 7) / 8;
    }

    private int putWhole(Vector values, byte[] bytes, int start, Range range) {
        int width = physical == Type.INT32 ? Integer.BYTES : Long.BYTES;
        long least = range.least;
        long greatest = range.greatest;
        int at = start;
        for (int row = 0; row < values.size(); row++) {
            if (!values.isNull(row)) {
                long value = stored == Kind.DECIMAL
                        ? unscaled(values.bytes(), values.start(row), values.end(row))
                        : values.getLong(row);
                // Little-endian, so the low half of a long is the int, and the next value overwrites the rest.
                LONGS.set(bytes, at, value);
                at += width;
                least = Math.min(least, value);
                greatest = Math.max(greatest, value);
            }
        }
        range.least = least;
        range.greatest = greatest;
        return at;
    }

    /** Any places past the scale are zeros. */
    private long unscaled(byte[] text, int from, int to) {
        int start = text[from] == '-' ? from + 1 : from;
        int point = Ascii.skipDigits(text, start, to);
        long value = 0;
        for (int at = start; at < point; at++) {
            value = value * 10 + text[at] - '0';
        }
        for (int at = point + 1; at <= point + type.scale(); at++) {
            value = value * 10 + (at < to ? text[at] - '0' : 0);
        }
        return start == from ? value : -value;
    }

    private int putFloating(Vector values, byte[] bytes, int start) {
        Vector doubles = values;
        if (type.kind() == Kind.DECIMAL) {
            doubles = new Vector(DataType.of(Kind.DOUBLE), values.size(), 0);
            TextCodec codec = TextCodec.of(doubles.type());
            for (int row = 0; row < values.size(); row++) {
                if (values.isNull(row)) {
                    doubles.addNull();
                } else if (codec.parse(values.bytes(), values.start(row), values.end(row), doubles) != null) {
                    throw new IllegalStateException("A double does not hold a value of " + type);
                }
            }
        }
        int at = start;
        for (int row = 0; row < values.size(); row++) {
            if (!doubles.isNull(row)) {
                LONGS.set(
                        bytes,
                        at,
                        physical == Type.FLOAT
                                ? (long) Float.floatToRawIntBits((float) doubles.getDouble(row))
                                : doubles.getLong(row));
                at += physical == Type.FLOAT ? Float.BYTES : Double.BYTES;
            }
        }
        return at;
    }

    private int putWide(Vector values, byte[] bytes, int start) {
        int at = start;
        for (int row = 0; row < values.size(); row++) {
            if (!values.isNull(row)) {
                String text =
                        new String(values.bytes(), values.start(row), values.end(row) - values.start(row), US_ASCII);
                byte[] number = new BigDecimal(text)
                        .setScale(type.scale(), RoundingMode.UNNECESSARY)
                        .unscaledValue()
                        .toByteArray();
                Arrays.fill(bytes, at, at + WIDE_BYTES, (byte) (number[0] >> 7));
                at += WIDE_BYTES;
                System.arraycopy(number, 0, bytes, at - number.length, number.length);
            }
        }
        return at;
    }

    private int putBytes(Vector values, byte[] bytes, int start) {
        int at = start;
        for (int row = 0; row < values.size(); row++) {
            if (!values.isNull(row)) {
                int length = values.end(row) - values.start(row);
                if (physical == Type.BYTE_ARRAY) {
                    INTS.set(bytes, at, length);
                    at += Integer.BYTES;
                }
                System.arraycopy(values.bytes(), values.start(row), bytes, at, length);
                at += length;
            }
        }
        return at;
    }

    /** The statistics of some values. */
    static final class Range {
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        long nulls;
    }
}
