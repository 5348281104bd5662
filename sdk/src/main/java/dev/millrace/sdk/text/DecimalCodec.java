package dev.millrace.sdk.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.schema.DataType;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Decimals of any length. They stay text, so that no digit can be lost. */
final class DecimalCodec implements TextCodec {
    // BigDecimal takes quadratic time and expands exponents, so both are capped, far above any double's needs.
    private static final int MAX_UNUSUAL_DIGITS = 2000;
    // Beyond this many places a double no longer has its full precision.
    private static final int MAX_FLOATING_PLACES = 300;

    private final DataType type;

    DecimalCodec(DataType type) {
        this.type = type;
    }

    @Override
    public boolean parsePlain(byte[] text, int from, int to, Vector out) {
        int start = from < to && text[from] == '-' ? from + 1 : from;
        int point = to - type.scale() - 1;
        int wholeDigits = point - start;
        boolean shaped = type.scale() > 0
                && wholeDigits > 0
                && wholeDigits <= type.size() - type.scale()
                && text[point] == '.'
                && (text[start] != '0' || point == from + 1);
        if (!shaped || Ascii.skipDigits(text, start, to) != point || Ascii.skipDigits(text, point + 1, to) != to) {
            return false;
        }
        out.addBytes(text, from, to);
        return true;
    }

    @Override
    public @Nullable String parse(byte[] text, int from, int to, Vector out) {
        int start = from < to && text[from] == '-' ? from + 1 : from;
        int point = Ascii.skipDigits(text, start, to);
        boolean plain = point > start
                && (text[start] != '0' || point == start + 1)
                && (point == to
                        || (text[point] == '.' && point + 1 < to && Ascii.skipDigits(text, point + 1, to) == to));
        if (!plain) {
            return parseUnusual(text, from, to, out);
        }
        String problem = type.size() == DataType.ANY ? null : checkLimits(text, start, point, to);
        if (problem == null) {
            out.addBytes(text, from, to);
        }
        return problem;
    }

    private @Nullable String checkLimits(byte[] text, int start, int point, int to) {
        int last = to;
        while (last > point && (text[last - 1] == '0' || text[last - 1] == '.')) {
            last--;
        }
        int places = Math.max(0, last - point - 1);
        int wholeDigits = text[start] == '0' ? 0 : point - start;
        if (type.scale() != DataType.ANY) {
            if (places > type.scale()) {
                return "has more decimal places than " + type + " keeps";
            }
            return wholeDigits > type.size() - type.scale() ? "is out of range for " + type : null;
        }
        int leadingZeros = 0;
        while (wholeDigits == 0 && leadingZeros < places && text[point + 1 + leadingZeros] == '0') {
            leadingZeros++;
        }
        return wholeDigits + places - leadingZeros > type.size() || places > MAX_FLOATING_PLACES
                ? "has more than the " + type.size() + " digits that the column keeps"
                : null;
    }

    private @Nullable String parseUnusual(byte[] text, int from, int to, Vector out) {
        double special = Ascii.nonFinite(text, from, to);
        if (special != 0) {
            out.data().put(Double.toString(special));
            out.endBytes();
            return null;
        }
        BigDecimal number = number(text, from, to);
        if (number == null) {
            return "is not a number";
        }
        byte[] plain = number.toPlainString().getBytes(US_ASCII);
        return parse(plain, 0, plain.length, out);
    }

    /** Reads any spelling of a finite number, with padding, a plus sign or an exponent. */
    static @Nullable BigDecimal number(byte[] text, int from, int to) {
        if (to - from > MAX_UNUSUAL_DIGITS) {
            return null;
        }
        try {
            BigDecimal number = new BigDecimal(new String(text, from, to - from, ISO_8859_1).strip());
            return Math.abs((long) number.scale()) > MAX_UNUSUAL_DIGITS ? null : number;
        } catch (NumberFormatException notANumber) {
            return null;
        }
    }

    @Override
    public void format(Vector values, int row, ByteSink out) {
        out.put(values.bytes(), values.start(row), values.end(row));
    }
}
