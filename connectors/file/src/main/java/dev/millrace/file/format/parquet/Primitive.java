package dev.millrace.file.format.parquet;

import dev.millrace.sdk.parser.BadInputException;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import java.io.Serializable;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * How a leaf's values are stored, and what they are.
 *
 * @param length that of a value of fixed length
 * @param meaning the kind of a value, which {@code type} may keep as text
 * @param places the digits after the point in a stored decimal, or after the seconds in a stored time
 */
record Primitive(Type physical, int length, DataType type, Kind meaning, int places, boolean unsigned)
        implements Serializable {
    static final int MICROS = 6;
    static final int NANOS = 9;

    private static final int MAX_DECIMAL_DIGITS = 1000;

    /**
     * Reads a schema element's annotations, old or new.
     *
     * @param asText whether to take bytes without a label, and times in nanoseconds, for text
     */
    static Primitive of(SchemaElement element, boolean asText) {
        LogicalType logical = element.isSetLogicalType() ? element.getLogicalType() : new LogicalType();
        ConvertedType converted = element.getConverted_type();
        String old = converted == null ? "" : converted.name();
        Type physical = element.getType();
        boolean whole = physical == Type.INT32 || physical == Type.INT64;
        boolean bytes = physical == Type.BYTE_ARRAY || physical == Type.FIXED_LEN_BYTE_ARRAY;
        if ((logical.isSetDECIMAL() || converted == ConvertedType.DECIMAL) && (whole || bytes)) {
            int precision = logical.isSetDECIMAL() ? logical.getDECIMAL().getPrecision() : element.getPrecision();
            int scale = logical.isSetDECIMAL() ? logical.getDECIMAL().getScale() : element.getScale();
            if (scale < 0 || scale > precision || precision < 1 || precision > MAX_DECIMAL_DIGITS) {
                throw new BadInputException(
                        "is damaged: column " + element.getName() + " is a decimal(" + precision + "," + scale + ").");
            }
            return new Primitive(
                    physical, element.getType_length(), DataType.decimal(precision, scale), Kind.DECIMAL, scale, false);
        }
        if (physical == Type.INT96) {
            return clock(physical, Kind.TIMESTAMP, NANOS, asText);
        }
        if (whole && (logical.isSetTIMESTAMP() || old.startsWith("TIMESTAMP_"))) {
            boolean instant =
                    !logical.isSetTIMESTAMP() || logical.getTIMESTAMP().isIsAdjustedToUTC();
            return clock(
                    physical,
                    instant ? Kind.TIMESTAMPTZ : Kind.TIMESTAMP,
                    places(logical.isSetTIMESTAMP() ? logical.getTIMESTAMP().getUnit() : null, old),
                    asText);
        }
        if (whole && (logical.isSetTIME() || old.startsWith("TIME_"))) {
            return clock(
                    physical,
                    Kind.TIME,
                    places(logical.isSetTIME() ? logical.getTIME().getUnit() : null, old),
                    asText);
        }
        boolean unsigned = logical.isSetINTEGER() ? !logical.getINTEGER().isIsSigned() : old.startsWith("UINT_");
        int bits = logical.isSetINTEGER()
                ? logical.getINTEGER().getBitWidth()
                : old.matches("U?INT_\\d+") ? Integer.parseInt(old.replaceAll("\\D", "")) : 32;
        Kind kind = switch (physical) {
            case BOOLEAN -> Kind.BOOLEAN;
            case FLOAT -> Kind.FLOAT;
            case DOUBLE -> Kind.DOUBLE;
            case INT64 -> unsigned ? Kind.DECIMAL : Kind.INT64;
            case INT32 ->
                logical.isSetDATE() || converted == ConvertedType.DATE
                        ? Kind.DATE
                        : integerOf(unsigned ? bits + 1 : bits);
            default -> kindOfBytes(logical, old, element.getType_length(), asText);
        };
        return new Primitive(
                physical,
                element.getType_length(),
                kind == Kind.DECIMAL ? DataType.decimal(20, 0) : DataType.of(kind),
                kind,
                0,
                unsigned);
    }

    private static Kind integerOf(int bits) {
        return bits <= Short.SIZE ? Kind.INT16 : bits <= Integer.SIZE ? Kind.INT32 : Kind.INT64;
    }

    private static Kind kindOfBytes(LogicalType logical, String old, int length, boolean asText) {
        if (logical.isSetJSON() || old.equals("JSON")) {
            return Kind.JSON;
        }
        if (logical.isSetUUID() && length == 16) {
            return Kind.UUID;
        }
        if (logical.isSetFLOAT16() && length == 2) {
            return Kind.FLOAT;
        }
        boolean labelled = logical.isSet() || !old.isEmpty();
        return logical.isSetSTRING()
                        || logical.isSetENUM()
                        || old.equals("UTF8")
                        || old.equals("ENUM")
                        || (asText && !labelled)
                ? Kind.TEXT
                : Kind.BINARY;
    }

    private static int places(@Nullable TimeUnit unit, String old) {
        return unit == null
                ? (old.endsWith("MILLIS") ? 3 : MICROS)
                : unit.isSetMILLIS() ? 3 : unit.isSetMICROS() ? MICROS : NANOS;
    }

    private static Primitive clock(Type physical, Kind kind, int places, boolean asText) {
        return new Primitive(
                physical, 0, asText && places == NANOS ? DataType.TEXT : DataType.of(kind), kind, places, false);
    }

    /** The same, for text that our own writer made of values that Parquet has no type for. */
    Primitive holding(DataType original) {
        return new Primitive(physical, length, original, Kind.TEXT, 0, false);
    }
}
