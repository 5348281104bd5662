package dev.millrace.file.format.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.millrace.sdk.batch.Batch;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Checks whole JSON documents. */
final class Documents {
    private static final JsonFactory JACKSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNumberLength(Batch.MAX_RECORD_BYTES)
                    .maxNameLength(Batch.MAX_RECORD_BYTES)
                    .maxNestingDepth(Structure.MAX_DEPTH)
                    .build())
            .build();

    private Documents() {}

    /** What keeps a text from being one JSON value, or null. */
    static @Nullable String problem(byte[] text, int from, int to) {
        try (JsonParser parser = JACKSON.createParser(text, from, to - from)) {
            if (parser.nextToken() == null) {
                return "it is empty";
            }
            parser.skipChildren();
            return parser.nextToken() == null ? null : "more follows its end";
        } catch (JsonProcessingException flaw) {
            return flaw.getOriginalMessage().replaceFirst("(?s)(: | \\(for |\\n).*", "");
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }
}
