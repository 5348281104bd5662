package dev.millrace.sdk.batch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record as the source has it.
 *
 * @param origin the file or table
 * @param line the line on which it starts, from 1; 0 where there are no lines
 * @param offset the byte at which it starts; -1 where there is none
 * @param bytes its content, without the terminator
 * @param recipe how to read it again; null if it is the values of the columns that were asked for, as one CSV line
 */
@SuppressWarnings("ArrayRecordComponent") // Records are stored and shown, never compared.
public record RawRecord(
        String origin,
        long line,
        long offset,
        byte[] bytes,
        String terminator,
        @Nullable Recipe recipe) {
    /** A record that is a row's values as one CSV line. */
    public RawRecord(String origin, long line, long offset, byte[] bytes, String terminator) {
        this(origin, line, offset, bytes, terminator, null);
    }

    /** A record for a row that has no raw form: its values' text as one CSV line, in which only NULL is empty. */
    public static RawRecord ofValues(String origin, List<@Nullable String> values) {
        return new RawRecord(origin, 0, -1, line(values).getBytes(UTF_8), "\n");
    }

    /** The same for values whose text may not be valid UTF-8, which is kept as it is. */
    public static RawRecord ofBytes(String origin, List<byte @Nullable []> values) {
        List<@Nullable String> texts = new ArrayList<>();
        values.forEach(value -> texts.add(value == null ? null : new String(value, ISO_8859_1)));
        return new RawRecord(origin, 0, -1, line(texts).getBytes(ISO_8859_1), "\n");
    }

    /** Values as one CSV line, in which only NULL is empty. */
    public static String line(List<@Nullable String> values) {
        return values.size() == 1
                ? field(values.get(0))
                : values.stream().map(RawRecord::field).collect(joining(","));
    }

    private static String field(@Nullable String value) {
        if (value == null) {
            return "";
        }
        boolean plain = !value.isEmpty();
        for (int at = 0; plain && at < value.length(); at++) {
            char letter = value.charAt(at);
            plain = letter != ',' && letter != '"' && letter != '\r' && letter != '\n';
        }
        return plain ? value : '"' + value.replace("\"", "\"\"") + '"';
    }
}
