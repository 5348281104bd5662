package dev.millrace.sdk.text;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.schema.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Whole numbers, in any spelling that equals one: {@code 7}, {@code +7}, {@code 7.00}. */
final class IntegerCodec implements TextCodec {
    private static final int SAFE_DIGITS = 18;

    private final long highest;
    private final String outOfRange;

    IntegerCodec(DataType type) {
        highest = switch (type.kind()) {
            case INT16 -> Short.MAX_VALUE;
            case INT32 -> Integer.MAX_VALUE;
            default -> Long.MAX_VALUE;
        };
        outOfRange = "is out of range for " + type;
    }

    @Override
    public boolean parsePlain(byte[] text, int from, int to, Vector out) {
        int start = from < to && text[from] == '-' ? from + 1 : from;
        if (start == to || to - start > SAFE_DIGITS || (text[start] == '0' && to - from > 1)) {
            return false;
        }
        long value = 0;
        int invalid = 0;
        for (int at = start; at < to; at++) {
            int digit = text[at] - '0';
            invalid |= digit | (9 - digit);
            value = value * 10 + digit;
        }
        return invalid >= 0 && add(start == from ? value : -value, out) == null;
    }

    @Override
    public @Nullable String parse(byte[] text, int from, int to, Vector out) {
        if (parsePlain(text, from, to, out)) {
            return null;
        }
        BigDecimal number = DecimalCodec.number(text, from, to);
        if (number == null || number.stripTrailingZeros().scale() > 0) {
            return "is not a whole number";
        }
        BigInteger whole = number.toBigInteger();
        return whole.bitLength() < Long.SIZE ? add(whole.longValueExact(), out) : outOfRange;
    }

    private @Nullable String add(long value, Vector out) {
        if (value > highest || value < -highest - 1) {
            return outOfRange;
        }
        out.addLong(value);
        return null;
    }

    @Override
    public void format(Vector values, int row, ByteSink out) {
        long value = values.getLong(row);
        if (value == Long.MIN_VALUE) {
            out.put(Long.toString(value));
            return;
        }
        if (value < 0) {
            out.put('-');
        }
        Ascii.putDigits(Math.abs(value), 1, out);
    }
}
