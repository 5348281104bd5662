package dev.millrace.sdk.batch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;

/**
 * How to make a file of some raw records, and read it again.
 *
 * @param options those that a file source needs, without secrets
 * @param opening the bytes that come before the records, such as a header
 * @param closing the bytes that come after them
 * @param encoding that of the line end after each record; empty for a binary format, which has none
 */
@SuppressWarnings("ArrayRecordComponent") // Compared only in its stored form.
public record Recipe(Map<String, String> options, byte[] opening, byte[] closing, String encoding) {
    /** For records that are these columns' values as one CSV line. */
    public static Recipe ofValues(List<String> columns) {
        // Quotes keep a name's padding, and on every name they do not mark the file as exact.
        String header = columns.stream()
                .map(name -> '"' + name.replace("\"", "\"\"") + '"')
                .collect(joining(",", "", "\n"));
        return new Recipe(
                Map.of("format", "csv", "delimiter", ",", "skip", "0", "empty-rows", "true", "detect", "false"),
                header.getBytes(UTF_8),
                new byte[0],
                UTF_8.name());
    }

    /** What follows a record that had this terminator. */
    public byte[] ending(String terminator) {
        return encoding.isEmpty()
                ? terminator.getBytes(UTF_8)
                : (terminator.isEmpty() ? "\n" : terminator).getBytes(Charset.forName(encoding));
    }
}
