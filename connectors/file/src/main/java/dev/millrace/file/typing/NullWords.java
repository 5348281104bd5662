package dev.millrace.file.typing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sdk.parser.Form;
import java.util.Arrays;

/** Tells the values that stand for NULL. */
public final class NullWords {
    private final byte[][] words;

    public NullWords(Conventions conventions) {
        words = conventions.nulls().stream().map(word -> word.getBytes(UTF_8)).toArray(byte[][]::new);
    }

    public boolean isEmpty() {
        return words.length == 0;
    }

    /** Whether a value is NULL, in a column that is text or one that is not. */
    public boolean isNull(Form form, byte[] text, int from, int to, boolean inText) {
        if (form == Form.QUOTED && inText) {
            return false;
        }
        if (from == to) {
            return form == Form.PLAIN || form == Form.QUOTED;
        }
        for (byte[] word : words) {
            if (Arrays.equals(text, from, to, word, 0, word.length)) {
                return true;
            }
        }
        return false;
    }
}
