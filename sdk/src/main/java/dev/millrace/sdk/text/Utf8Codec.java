package dev.millrace.sdk.text;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.schema.DataType;
import org.jspecify.annotations.Nullable;

/** Text, which must be valid UTF-8 and no longer than its type allows. */
final class Utf8Codec implements TextCodec {
    private final int maxLength;

    Utf8Codec(DataType type) {
        maxLength = type.size() == DataType.ANY ? Integer.MAX_VALUE : type.size();
    }

    @Override
    public boolean parsePlain(byte[] text, int from, int to, Vector out) {
        return parse(text, from, to, out) == null;
    }

    @Override
    public @Nullable String parse(byte[] text, int from, int to, Vector out) {
        int characters = Utf8.length(text, from, to);
        if (characters < 0) {
            return "is not valid UTF-8";
        }
        if (characters > maxLength) {
            return "is longer than " + maxLength + " characters";
        }
        out.addBytes(text, from, to);
        return null;
    }

    @Override
    public void format(Vector values, int row, ByteSink out) {
        out.put(values.bytes(), values.start(row), values.end(row));
    }
}
