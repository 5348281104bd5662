package dev.millrace.file.typing;

import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.text.TextCodec;
import java.util.UUID;

/**
 * A type that was guessed rather than declared. It takes only the spellings that it would write back with nothing lost:
 * {@code 007} is a number to a declared column, but may be a code to one that nobody has declared.
 */
public final class Guess {
    private static final int DATE_LENGTH = "2026-01-31".length();
    private static final int TIME_LENGTH = "23:59:00".length();
    private static final int TIMESTAMP_LENGTH = "2026-01-31 23:59".length();
    private static final int UUID_LENGTH = 36;
    private static final int NOT_A_NUMBER = -1;

    private final DataType type;
    private final TextCodec codec;

    public Guess(DataType type) {
        this.type = type;
        codec = TextCodec.of(type);
    }

    public DataType type() {
        return type;
    }

    /** Adds the value to {@code out} if it fits. The text must not be empty. */
    public boolean read(byte[] text, int from, int to, Vector out) {
        return allows(text, from, to) && codec.parse(text, from, to, out) == null;
    }

    /** Rules out the spellings that the codec would take too kindly. Whether the rest is valid is the codec's to say. */
    public boolean allows(byte[] text, int from, int to) {
        int length = to - from;
        return switch (type.kind()) {
            case BOOLEAN -> text[from] != ' ' && length >= "true".length() && (text[to - 1] | 0x20) == 'e';
            case INT16, INT32, INT64 -> places(text, from, to) == 0;
            case FLOAT, DOUBLE -> places(text, from, to) != NOT_A_NUMBER;
            case DECIMAL -> allowsDecimal(places(text, from, to), text[to - 1]);
            case DATE -> length == DATE_LENGTH && text[from + 4] == '-' && isDigit(text[from]);
            case TIME -> length >= TIME_LENGTH && isDigit(text[from]) && isDigit(text[to - 1]);
            case TIMESTAMP, TIMESTAMPTZ -> length >= TIMESTAMP_LENGTH && allowsTimestamp(text, from, to);
            case UUID -> length == UUID_LENGTH && isLowerCase(text, from, to);
            case TEXT, BINARY, JSON, NATIVE -> true;
        };
    }

    /** A fixed scale would pad other scales, and a target may keep a floating one in a form that drops final zeros. */
    private boolean allowsDecimal(int places, byte last) {
        if (type.scale() != DataType.ANY) {
            return places == type.scale();
        }
        return places != NOT_A_NUMBER && (type.size() == DataType.ANY || places <= 1 || last != '0');
    }

    private static boolean allowsTimestamp(byte[] text, int from, int to) {
        boolean endOfDay = text[from + 11] == '2' && text[from + 12] == '4';
        return text[from + 4] == '-' && isDigit(text[from + 11]) && text[to - 1] != ' ' && !endOfDay;
    }

    /** The digits after the point of a number with no padding, plus sign, exponent, needless zero or signed zero. */
    private static int places(byte[] text, int from, int to) {
        int start = text[from] == '-' ? from + 1 : from;
        int point = -1;
        int bits = 0;
        for (int at = start; at < to; at++) {
            if (isDigit(text[at])) {
                bits |= text[at];
            } else if (text[at] == '.' && point < 0) {
                point = at;
            } else {
                return NOT_A_NUMBER;
            }
        }
        int whole = (point < 0 ? to : point) - start;
        boolean signedZero = start > from && bits == '0';
        if (whole == 0 || point == to - 1 || (whole > 1 && text[start] == '0') || signedZero) {
            return NOT_A_NUMBER;
        }
        return point < 0 ? 0 : to - point - 1;
    }

    /** Of a UUID's characters, only capitals lack this bit. */
    private static boolean isLowerCase(byte[] text, int from, int to) {
        int bit = 0x20;
        for (int at = from; at < to; at++) {
            bit &= text[at];
        }
        return bit != 0;
    }

    static boolean isDigit(byte letter) {
        return (char) (letter - '0') <= 9;
    }
}
