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
    private static final int UUID_LENGTH = 36;
    private static final long LOW_HALF = 0xFFFFFFFFL;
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
    public boolean parsePlain(byte[] text, int from, int to, Vector out) {
        if (!uuid
                || to - from != UUID_LENGTH
                || ((text[from + 8] ^ '-')
                                | (text[from + 13] ^ '-')
                                | (text[from + 18] ^ '-')
                                | (text[from + 23] ^ '-'))
                        != 0) {
            return false;
        }
        long first = Words.unhex(Words.get(text, from));
        long second = Words.unhex((Words.get(text, from + 9) & LOW_HALF) | Words.get(text, from + 14) << 32);
        long third = Words.unhex((Words.get(text, from + 19) & LOW_HALF) | Words.get(text, from + 24) << 32);
        long fourth = Words.unhex(Words.get(text, from + 28));
        if ((first | second | third | fourth) < 0) {
            return false;
        }
        ByteSink data = out.data();
        byte[] bytes = data.reserve(UUID_BYTES);
        Words.set(bytes, data.size(), first | second << 32);
        Words.set(bytes, data.size() + Long.BYTES, third | fourth << 32);
        data.resize(data.size() + UUID_BYTES);
        out.endBytes();
        return true;
    }

    @Override
    public @Nullable String parse(byte[] text, int from, int to, Vector out) {
        int length = to - from;
        if (uuid) {
            boolean read = (length == UUID_LENGTH || length == 2 * UUID_BYTES)
                    && decode(text, from, UUID_BYTES, length == UUID_LENGTH, out);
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
        if (uuid) {
            formatUuid(Words.get(source, start), Words.get(source, start + Long.BYTES), out);
            return;
        }
        byte[] bytes = out.reserve(2 * (values.end(row) - start) + 2);
        int at = out.size();
        bytes[at++] = '\\';
        bytes[at++] = 'x';
        for (int index = start; index < values.end(row); index++) {
            bytes[at++] = DIGITS[source[index] >> 4 & 15];
            bytes[at++] = DIGITS[source[index] & 15];
        }
        out.resize(at);
    }

    /** Each word after the first overwrites what the one before wrote too much. */
    private static void formatUuid(long first, long second, ByteSink out) {
        byte[] bytes = out.reserve(UUID_LENGTH);
        int at = out.size();
        long early = Words.hex(first >>> 32);
        long late = Words.hex(second);
        Words.set(bytes, at, Words.hex(first));
        Words.set(bytes, at + 8, '-' | early << 8);
        Words.set(bytes, at + 13, '-' | early >>> 32 << 8);
        Words.set(bytes, at + 18, '-' | late << 8);
        Words.set(bytes, at + 23, '-' | late >>> 32 << 8);
        Words.set(bytes, at + 28, Words.hex(second >>> 32));
        out.resize(at + UUID_LENGTH);
    }
}
