package dev.millrace.sdk.schema;

import java.io.Serializable;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A kind of value with its limits.
 *
 * @param size most characters of a text or most digits of a decimal, or {@link #ANY}
 * @param scale digits after the point of a decimal or of the seconds, or {@link #ANY}. A decimal with a size and any
 *     scale holds that many significant digits, wherever the point is.
 */
public record DataType(Kind kind, int size, int scale) implements Serializable {
    /** No limit. */
    public static final int ANY = -1;

    /** Every decimal of this many significant digits survives a trip through a double. */
    public static final int DOUBLE_DIGITS = 15;

    public static final DataType TEXT = of(Kind.TEXT);

    private static final int MICROSECOND_DIGITS = 6;
    private static final Pattern SPELLING =
            Pattern.compile("([a-z0-9 ]+?) *(?:\\( *(\\d{1,8}) *(?:, *(\\d{1,4}) *)?\\))?");

    public DataType {
        if (kind.hasClock() && scale >= MICROSECOND_DIGITS) {
            scale = ANY;
        }
    }

    public static DataType of(Kind kind) {
        return new DataType(kind, ANY, ANY);
    }

    public static DataType text(int length) {
        return new DataType(Kind.TEXT, length, ANY);
    }

    public static DataType decimal(int precision, int scale) {
        return new DataType(Kind.DECIMAL, precision, scale);
    }

    /** Reads a type as users spell it: {@code int64}, {@code decimal(10,2)}, {@code varchar(20)} and the like. */
    public static Optional<DataType> parse(String spelling) {
        Matcher match = SPELLING.matcher(spelling.strip().toLowerCase(Locale.ROOT));
        Kind kind = match.matches() ? kindNamed(match.group(1)) : null;
        if (kind == null) {
            return Optional.empty();
        }
        if (match.group(2) == null) {
            return Optional.of(of(kind));
        }
        int first = Integer.parseInt(match.group(2));
        int second = match.group(3) == null ? ANY : Integer.parseInt(match.group(3));
        if (kind == Kind.DECIMAL && first > 0 && second <= first) {
            return Optional.of(decimal(first, Math.max(second, 0)));
        }
        if (kind == Kind.TEXT && first > 0 && second == ANY) {
            return Optional.of(text(first));
        }
        return kind.hasClock() && second == ANY ? Optional.of(new DataType(kind, ANY, first)) : Optional.empty();
    }

    private static @Nullable Kind kindNamed(String name) {
        return switch (name) {
            case "boolean", "bool" -> Kind.BOOLEAN;
            case "int16", "smallint", "int2" -> Kind.INT16;
            case "int32", "integer", "int", "int4" -> Kind.INT32;
            case "int64", "bigint", "int8" -> Kind.INT64;
            case "float", "real", "float4" -> Kind.FLOAT;
            case "double", "double precision", "float8" -> Kind.DOUBLE;
            case "decimal", "numeric" -> Kind.DECIMAL;
            case "text", "varchar", "string", "character varying" -> Kind.TEXT;
            case "binary", "bytea", "blob" -> Kind.BINARY;
            case "date" -> Kind.DATE;
            case "time" -> Kind.TIME;
            case "timestamp", "datetime" -> Kind.TIMESTAMP;
            case "timestamptz", "timestamp with time zone" -> Kind.TIMESTAMPTZ;
            case "uuid" -> Kind.UUID;
            case "json" -> Kind.JSON;
            default -> null;
        };
    }

    /** Whether every value of {@code other} has an exact equal in this type. */
    public boolean holds(DataType other) {
        if (kind == Kind.TEXT) {
            return size == ANY || (other.kind == Kind.TEXT && within(other.size, size));
        }
        if (kind.isInteger() || kind.isFloating()) {
            boolean related = kind.isInteger() ? other.kind.isInteger() : other.kind.isFloating();
            return related && kind.compareTo(other.kind) >= 0;
        }
        if (kind == Kind.DECIMAL && other.isExactNumber()) {
            DataType number = other.asDecimal();
            return scale == ANY
                    ? within(number.size, size)
                    : within(number.scale, scale) && within(number.size - number.scale, size - scale);
        }
        return kind == other.kind && within(other.scale, scale);
    }

    /** A type that holds the values of both, which in the last resort is text. */
    public DataType widen(DataType other) {
        if (holds(other)) {
            return this;
        }
        if (other.holds(this)) {
            return other;
        }
        if ((isExactNumber() || kind.isFloating()) && (other.isExactNumber() || other.kind.isFloating())) {
            return of(Kind.DECIMAL);
        }
        return TEXT;
    }

    private boolean isExactNumber() {
        return kind.isInteger() || kind == Kind.DECIMAL;
    }

    private DataType asDecimal() {
        return switch (kind) {
            case INT16 -> decimal(5, 0);
            case INT32 -> decimal(10, 0);
            case INT64 -> decimal(19, 0);
            default -> this;
        };
    }

    private static boolean within(int value, int limit) {
        return limit == ANY || (value != ANY && value <= limit);
    }

    // A record's own would do, but linking them costs every run some start-up time.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DataType type && kind == type.kind && size == type.size && scale == type.scale;
    }

    @Override
    public int hashCode() {
        return Objects.hash(kind, size, scale);
    }

    @Override
    public String toString() {
        String name = kind.name().toLowerCase(Locale.ROOT);
        if (kind == Kind.DECIMAL) {
            return scale == ANY ? name : name + "(" + size + "," + scale + ")";
        }
        int limit = Math.max(size, scale);
        return limit == ANY ? name : name + "(" + limit + ")";
    }
}
