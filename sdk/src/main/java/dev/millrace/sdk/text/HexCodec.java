package dev.millrace.sdk.text;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Binary values as {@code \x} and hex digits, and UUIDs as hex digits in their usual groups. */
final class HexCodec implements TextCodec {
    private static final byte[] DIGITS = "0123456789abcdef".getBytes(US_ASCII);
    private static final int UUID_BYTES = 16;
    // Bit n is set if a hyphen comes before a UUID's byte n.
    private static final int HYPHENS = 1 << 4 | 1 << 6 | 1 << 8 | 1 << 10;
    private static final byte[] VALUES = new byte[256];

    static {
        for (int letter = 0; letter < VALUES.length; letter++) {
            VALUES[letter] = (byte) (HexFormat.isHexDigit(letter) ? HexFormat.fromHexDigit(letter) : -1);
        }
    }

    private final boolean uuid;

    HexCodec(DataType type) {
        uuid = type.kind() == Kind.UUID;
    }

    @Override
    public @Nullable String parse(byte[] text, int from, int to, Vector out) {
        int length = to - from;
        if (uuid) {
            boolean read = (length == 36 || length == 32) && decode(text, from, UUID_BYTES, length == 36, out);
            return read ? null : "is not a UUID";
        }
        boolean prefixed = length >= 2 && length % 2 == 0 && text[from] == '\\' && text[from + 1] == 'x';
        return prefixed && decode(text, from + 2, length / 2 - 1, false, out)
                ? null
                : "is not binary data, which is written as \\x and hex digits";
    }

    private static boolean decode(byte[] text, int from, int count, boolean hyphens, Vector out) {
        ByteSink data = out.data();
        byte[] bytes = data.reserve(count);
        int base = data.size();
        int at = from;
        int invalid = 0;
        for (int index = 0; index < count; index++) {
            if (hyphens && (HYPHENS >> index & 1) != 0 && text[at++] != '-') {
                return false;
            }
            int value = VALUES[text[at] & 0xFF] << 4 | VALUES[text[at + 1] & 0xFF];
            invalid |= value;
            bytes[base + index] = (byte) value;
            at += 2;
        }
        if (invalid < 0) {
            return false;
        }
        data.resize(base + count);
        out.endBytes();
        return true;
    }

    @Override
    public void format(Vector values, int row, ByteSink out) {
        byte[] source = values.bytes();
        int start = values.start(row);
        int count = values.end(row) - start;
        byte[] bytes = out.reserve(2 * count + 4);
        int at = out.size();
        if (!uuid) {
            bytes[at++] = '\\';
            bytes[at++] = 'x';
        }
        for (int index = 0; index < count; index++) {
            if (uuid && (HYPHENS >> index & 1) != 0) {
                bytes[at++] = '-';
            }
            bytes[at++] = DIGITS[source[start + index] >> 4 & 15];
            bytes[at++] = DIGITS[source[start + index] & 15];
        }
        out.resize(at);
    }
}
