package dev.millrace.bus.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.millrace.bus.envelope.BadMessageException;
import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.text.Ascii;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the members of a JSON object, each as it was written. */
public final class Members {
    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNumberLength(Batch.MAX_RECORD_BYTES)
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private Members() {}

    /** Takes one member. */
    public interface Visitor {
        /** The text is a string's content, any other value's JSON, or null for null. */
        void member(String name, JsonToken first, byte @Nullable [] text);
    }

    /** Throws {@link BadMessageException} unless the bytes are one object. */
    public static void read(byte[] json, Visitor visitor) {
        try (JsonParser parser = JSON.createParser(json)) {
            if (parser.nextToken() != JsonToken.START_OBJECT
                    || parser.currentTokenLocation().getByteOffset() < 0) {
                throw new BadMessageException("it is not a JSON object in UTF-8");
            }
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                JsonToken first = parser.nextToken();
                visitor.member(name, first, first == JsonToken.VALUE_NULL ? null : text(parser, json));
            }
            if (parser.nextToken() != null) {
                throw new BadMessageException("it has more than one JSON value");
            }
        } catch (IOException malformed) {
            throw new BadMessageException("it is not valid JSON: "
                    + (malformed instanceof JsonProcessingException own
                            ? own.getOriginalMessage()
                            : malformed.getMessage()));
        }
    }

    /** Each member's text, by its name. */
    public static Map<String, String> texts(byte[] json) {
        Map<String, String> texts = new LinkedHashMap<>();
        read(json, (name, first, text) -> texts.put(name, text == null ? "" : new String(text, UTF_8)));
        return texts;
    }

    private static byte[] text(JsonParser parser, byte[] json) throws IOException {
        if (parser.currentToken().isStructStart()) {
            int start = (int) parser.currentTokenLocation().getByteOffset();
            parser.skipChildren();
            return Arrays.copyOfRange(
                    json, start, (int) parser.currentLocation().getByteOffset());
        }
        String text = parser.getText();
        byte[] bytes = text.getBytes(UTF_8);
        // Half of a surrogate pair would become a question mark.
        if (text.indexOf('?') < 0
                ? Ascii.find(bytes, 0, bytes.length, '?', '?') < bytes.length
                : !UTF_8.newEncoder().canEncode(text)) {
            throw new BadMessageException("it has half of a UTF-16 surrogate pair, which is no character");
        }
        return bytes;
    }
}
