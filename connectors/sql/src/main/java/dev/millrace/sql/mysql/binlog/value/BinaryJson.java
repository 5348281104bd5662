package dev.millrace.sql.mysql.binlog.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.internal.values.JsonText;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.text.Ascii;
import dev.millrace.sql.mysql.binlog.event.Bytes;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;

/** Writes a document in MySQL's binary form as the text that the server gives for it. */
final class BinaryJson {
    private static final int LARGE_ARRAY = 3;
    private static final int LITERAL = 4;
    private static final int INT16 = 5;
    private static final int UINT16 = 6;
    private static final int INT32 = 7;
    private static final int UINT32 = 8;
    private static final int INT64 = 9;
    private static final int UINT64 = 10;
    private static final int DOUBLE = 11;
    private static final int STRING = 12;
    private static final int OPAQUE = 15;
    private static final List<String> LITERALS = List.of("null", "true", "false");
    private static final Base64.Encoder BASE64 = Base64.getMimeEncoder(76, new byte[] {'\n'});

    private final byte[] data;
    private final ByteSink out;

    private BinaryJson(byte[] data, ByteSink out) {
        this.data = data;
        this.out = out;
    }

    static void write(byte[] data, int from, int to, ByteSink out) {
        if (from == to) {
            // What a column that may not be NULL gets instead, outside strict mode.
            out.put("null");
        } else {
            new BinaryJson(data, out).value(data[from], from + 1);
        }
    }

    private void value(int type, int at) {
        switch (type) {
            case 0, 1, 2, LARGE_ARRAY -> container(type < 2, type % 2 == 0 ? 2 : 4, at);
            case LITERAL -> out.put(LITERALS.get(data[at]));
            case INT16 -> Ascii.putDecimal(Bytes.signed(Bytes.little(data, at, 2), 2), 0, out);
            case UINT16 -> Ascii.putDigits(Bytes.little(data, at, 2), 1, out);
            case INT32 -> Ascii.putDecimal(Bytes.signed(Bytes.little(data, at, 4), 4), 0, out);
            case UINT32 -> Ascii.putDigits(Bytes.little(data, at, 4), 1, out);
            case INT64 -> Ascii.putDecimal(Bytes.little(data, at, 8), 0, out);
            case UINT64 -> out.put(Long.toUnsignedString(Bytes.little(data, at, 8)));
            case DOUBLE -> out.put(spell(Double.longBitsToDouble(Bytes.little(data, at, 8))));
            case STRING -> string(afterLength(at), length(at));
            case OPAQUE -> opaque(data[at] & 0xFF, afterLength(at + 1), length(at + 1));
            default ->
                throw new MillraceException(
                        "The binlog has JSON with a value of the unknown type " + type + ". Use --changes triggers.");
        }
    }

    /** A count and a size, an entry for each key, and one for each value. Numbers have {@code width} bytes. */
    private void container(boolean object, int width, int start) {
        int count = number(start, width);
        int keys = start + 2 * width;
        int values = object ? keys + count * (width + 2) : keys;
        out.put(object ? '{' : '[');
        for (int index = 0; index < count; index++) {
            if (index > 0) {
                separate(',');
            }
            if (object) {
                int key = keys + index * (width + 2);
                string(start + number(key, width), number(key + width, 2));
                separate(':');
            }
            int entry = values + index * (width + 1);
            int type = data[entry];
            boolean inline = type >= LITERAL && type <= (width == 2 ? UINT16 : UINT32);
            value(type, inline ? entry + 1 : start + number(entry + 1, width));
        }
        out.put(object ? '}' : ']');
    }

    private void separate(char separator) {
        out.put(separator);
        out.put(' ');
    }

    private void string(int from, int length) {
        out.put('"');
        for (int at = from, to = from + length; at < to; at++) {
            int plain = Ascii.findOrControl(data, at, to, '"', '\\');
            out.put(data, at, plain);
            at = plain;
            if (at < to) {
                int known = "\"\\\b\f\n\r\t".indexOf(data[at]);
                out.put(
                        known >= 0
                                ? "\\" + "\"\\bfnrt".charAt(known)
                                : "\\u00" + HexFormat.of().toHexDigits(data[at]));
            }
        }
        out.put('"');
    }

    /** A value of one of SQL's types, by that type's number. */
    private void opaque(int type, int from, int length) {
        switch (type) {
            case 246 -> PackedDecimal.write(data, from + 2, data[from], data[from + 1], out);
            case 7, 10, 11, 12 -> out.put('"' + temporal(type, Bytes.little(data, from, 8)) + '"');
            default -> {
                byte[] text = ("base64:type" + type + ":"
                                + BASE64.encodeToString(Arrays.copyOfRange(data, from, from + length)))
                        .getBytes(UTF_8);
                JsonText.quote(text, 0, text.length, out);
            }
        }
    }

    private static String temporal(int type, long packed) {
        long whole = Math.abs(packed) >> 24;
        long hours = type == 11 ? whole >> 12 : whole >> 12 & 31;
        String clock = String.format(
                Locale.ROOT, "%02d:%02d:%02d.%06d", hours, whole >> 6 & 63, whole & 63, Math.abs(packed) & 0xFFFFFF);
        String date =
                String.format(Locale.ROOT, "%04d-%02d-%02d", (whole >> 22) / 13, (whole >> 22) % 13, whole >> 17 & 31);
        return type == 10 ? date : type == 11 ? (packed < 0 ? "-" : "") + clock : date + " " + clock;
    }

    /** The fewest digits that give the number back, with an exponent only if it is far from 1. */
    private static String spell(double number) {
        if (number == 0) {
            return Double.toString(number);
        }
        BigDecimal exact = new BigDecimal(number);
        BigDecimal shortest = exact;
        // Any normal double that has fewer than 15 digits shows that with 15.
        for (int digits = Math.abs(number) < Double.MIN_NORMAL ? 1 : DataType.DOUBLE_DIGITS; digits <= 17; digits++) {
            shortest =
                    exact.round(new MathContext(digits, RoundingMode.HALF_EVEN)).stripTrailingZeros();
            if (shortest.doubleValue() == number) {
                break;
            }
        }
        int point = shortest.precision() - shortest.scale();
        if (point > -DataType.DOUBLE_DIGITS && (point <= DataType.DOUBLE_DIGITS || shortest.scale() > 0)) {
            return shortest.toPlainString() + (shortest.scale() > 0 ? "" : ".0");
        }
        return shortest.scaleByPowerOfTen(1 - point).toPlainString() + "e" + (point - 1);
    }

    private int number(int at, int width) {
        return (int) Bytes.little(data, at, width);
    }

    /** Seven bits to a byte, of which all but the last have their top bit set. */
    private int length(int at) {
        return (data[at] & 0x7F) | (data[at] < 0 ? length(at + 1) << 7 : 0);
    }

    private int afterLength(int at) {
        return data[at] < 0 ? afterLength(at + 1) : at + 1;
    }
}
