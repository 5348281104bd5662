package dev.millrace.file.typing;

import static dev.millrace.sdk.text.Ascii.isDigit;
import static dev.millrace.sdk.text.Ascii.skipDigits;

import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.text.Ascii;
import dev.millrace.sdk.text.TextCodec;
import java.util.UUID;

/**
 * A type that was guessed rather than declared. It takes only the spellings that it would write back with nothing lost:
 * {@code 007} is a number to a declared column, but may be a code to one that nobody has declared.
 */
final class Guess {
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
            case UUID -> length == UUID_LENGTH && Ascii.hasNoCapitals(text, from, to);
            case TEXT, BINARY, JSON, NATIVE -> true;
        };
    }

    /** A fixed scale would pad other scales, and a target may keep a floating one in a form that drops final zeros. */
    private boolean allowsDecimal(int places, byte last) {
        if (type.scale() != DataType.ANY) {
            return places == type.scale() || (type.size() == Guesses.BOUNDED_DIGITS && places != NOT_A_NUMBER);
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
        int point = skipDigits(text, start, to);
        int places = point == to ? 0 : to - point - 1;
        boolean ends = point == to || (text[point] == '.' && places > 0 && skipDigits(text, point + 1, to) == to);
        if (point == start || !ends) {
            return NOT_A_NUMBER;
        }
        boolean oddZero = text[start] == '0' && (point > start + 1 || (start > from && isZero(text, start, to)));
        return oddZero ? NOT_A_NUMBER : places;
    }

    private static boolean isZero(byte[] text, int from, int to) {
        for (int at = from; at < to; at++) {
            if (text[at] > '0') {
                return false;
            }
        }
        return true;
    }
}
