package dev.millrace.sdk.parser;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Objects;

/**
 * A record that a parser cannot read. The engine copies the data before it calls the parser again.
 *
 * @param data holds the record in its first {@code size} bytes, without its terminator
 * @param reason what is wrong, for people
 * @param terminator what ended the record, or the empty string
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record RejectedRecord(byte[] data, int size, String reason, String terminator) {
    public RejectedRecord {
        Objects.checkIndex(size, data.length + 1);
        requireNonNull(reason, "reason");
        requireNonNull(terminator, "terminator");
    }

    /** The record {@code bytes[from..to)}. */
    public static RejectedRecord of(byte[] bytes, int from, int to, String reason, String terminator) {
        return new RejectedRecord(Arrays.copyOfRange(bytes, from, to), to - from, reason, terminator);
    }

    /** How many bytes of the input it took up. */
    public int extent() {
        return size + terminator.getBytes(UTF_8).length;
    }
}
