package dev.millrace.sdk.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/**
 * A change to one of a flow's {@link Notes}.
 *
 * @param kind at most 64 ASCII characters
 * @param name at most {@link #MAX_NAME_BYTES} of UTF-8, and not empty
 * @param content null to remove the note
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Note(String kind, String name, byte @Nullable [] content) {
    public static final int MAX_NAME_BYTES = 200;

    public static Note of(String kind, String name, String text) {
        return new Note(kind, name, text.getBytes(UTF_8));
    }

    public static Note removal(String kind, String name) {
        return new Note(kind, name, null);
    }
}
