package dev.millrace.sdk.text;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.schema.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Whole numbers, in any spelling that equals one: {@code 7}, {@code +7}, {@code 7.00}. */
final class IntegerCodec implements TextCodec {
    private static final int MOST_DIGITS = 19;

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
        int start = text[from] == '-' ? from + 1 : from;
        int length = to - start;
        if (length == 0
                || length > 2 * Long.BYTES
                || start > text.length - Long.BYTES
                || (text[start] == '0' && to - from > 1)) {
            return false;
        }
        // The digits before the last eight are moved to the end of their word, and zeros come in before them.
        long head = (Words.get(text, start) ^ Words.ZEROS) << (Byte.SIZE * (-length & 7));
        long invalid = Words.nonDigits(head);
        long value = Words.number(head);
        if (length > Long.BYTES) {
            long tail = Words.get(text, to - Long.BYTES) ^ Words.ZEROS;
            invalid |= Words.nonDigits(tail);
            value = value * 100_000_000 + Words.number(tail);
        }
        return invalid == 0 && add(start == from ? value : -value, out) == null;
    }

    @Override
    public @Nullable String parse(byte[] text, int from, int to, Vector out) {
        if (from < to && parsePlain(text, from, to, out)) {
            return null;
        }
        int start = from < to && text[from] == '-' ? from + 1 : from;
        if (start < to && to - start <= MOST_DIGITS && Ascii.skipDigits(text, start, to) == to) {
            long value = 0;
            for (int at = start; at < to; at++) {
                value = value * 10 + text[at] - '0';
            }
            // A value past the range has wrapped round.
            if (value >= 0) {
                return add(start == from ? value : -value, out);
            }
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
