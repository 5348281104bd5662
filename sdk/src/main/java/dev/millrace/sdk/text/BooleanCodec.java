package dev.millrace.sdk.text;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.Vector;
import org.jspecify.annotations.Nullable;

/** Writes {@code true} and {@code false}, and reads the usual short forms too. */
final class BooleanCodec implements TextCodec {
    // False and true by turns.
    private static final String[] WORDS = {"false", "true", "f", "t", "0", "1", "no", "yes", "n", "y", "off", "on"};
    private static final byte[][] WRITTEN = {WORDS[0].getBytes(US_ASCII), WORDS[1].getBytes(US_ASCII)};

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
        out.put(WRITTEN[(int) values.getLong(row)]);
    }
}
