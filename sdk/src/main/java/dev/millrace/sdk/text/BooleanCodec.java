package dev.millrace.sdk.text;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.Vector;
import org.jspecify.annotations.Nullable;

/** Writes {@code true} and {@code false}, and reads the usual short forms too. */
final class BooleanCodec implements TextCodec {
    // False and true by turns.
    private static final String[] WORDS = {"false", "true", "f", "t", "0", "1", "no", "yes", "n", "y", "off", "on"};
    // The first two, at the end of a word.
    private static final long[] SHIFTED = {
        Words.get("\0\0\0false".getBytes(US_ASCII), 0), Words.get("\0\0\0\0true".getBytes(US_ASCII), 0)
    };

    @Override
    public boolean parsePlain(byte[] text, int from, int to, Vector out) {
        int length = to - from;
        if ((length | 1) != 5 || from > text.length - Long.BYTES) {
            return false;
        }
        // Without a branch, since true and false come in no order.
        int value = ~length & 1;
        if (Words.get(text, from) << (Byte.SIZE * (Long.BYTES - length)) != SHIFTED[value]) {
            return false;
        }
        out.addLong(value);
        return true;
    }

    @Override
    public @Nullable String parse(byte[] text, int from, int to, Vector out) {
        int start = Ascii.skipSpaces(text, from, to);
        int end = Ascii.trimSpaces(text, start, to);
        for (int index = 0; index < WORDS.length; index++) {
            if (Ascii.spells(text, start, end, WORDS[index])) {
                out.addLong(index & 1);
                return null;
            }
        }
        return "is not true or false";
    }

    @Override
    public void format(Vector values, int row, ByteSink out) {
        int value = (int) values.getLong(row);
        Words.set(out.reserve(Long.BYTES), out.size(), SHIFTED[value] >>> (Byte.SIZE * (3 + value)));
        out.resize(out.size() + 5 - value);
    }
}
