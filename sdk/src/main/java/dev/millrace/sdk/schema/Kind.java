package dev.millrace.sdk.schema;

/** The families of values, each with the one form that it takes in a vector. */
public enum Kind {
    /** A long, 0 or 1. */
    BOOLEAN,
    /** A long. An unsigned source uses the next wider kind. */
    INT16,
    /** A long. */
    INT32,
    /** A long. */
    INT64,
    /** A double that a float holds exactly. */
    FLOAT,
    /** A double. */
    DOUBLE,
    /** Days since 1970-01-01 in the proleptic Gregorian calendar. The extreme longs are the infinities. */
    DATE,
    /** Microseconds since midnight, up to 24:00:00. */
    TIME,
    /** Microseconds since 1970-01-01 00:00 on a wall clock with no zone. The extreme longs are the infinities. */
    TIMESTAMP,
    /** Microseconds since 1970-01-01 00:00 UTC. The extreme longs are the infinities. */
    TIMESTAMPTZ,
    /** ASCII bytes: {@code -?digits[.digits]} with no needless leading zero, {@code NaN} or {@code -?Infinity}. */
    DECIMAL,
    /** Valid UTF-8 bytes. */
    TEXT,
    /** Any bytes. */
    BINARY,
    /** 16 bytes, most significant first. */
    UUID,
    /** A document's UTF-8 text, as it was written. */
    JSON,
    /** The text of a value of the column's {@link NativeType}, which only its own database understands. */
    NATIVE;

    /** Whether values are runs of bytes rather than longs or doubles. */
    public boolean isBytes() {
        return compareTo(DECIMAL) >= 0;
    }

    public boolean isInteger() {
        return this == INT16 || this == INT32 || this == INT64;
    }

    public boolean isFloating() {
        return this == FLOAT || this == DOUBLE;
    }

    /** Whether values have a fraction of a second. */
    public boolean hasClock() {
        return this == TIME || this == TIMESTAMP || this == TIMESTAMPTZ;
    }
}
