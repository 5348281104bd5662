package dev.millrace.file.format.json;

import dev.millrace.sdk.parser.LineParser;
import dev.millrace.sdk.parser.Output;
import org.jspecify.annotations.Nullable;

/** Reads an object from each line. */
final class LinesParser extends LineParser {
    private @Nullable ObjectReader reader;

    @Override
    protected @Nullable String parse(byte[] text, int from, int to, Output row) {
        reader = reader == null ? new ObjectReader(row) : reader;
        int start = Structure.skipSpace(text, from, to);
        int end = reader.read(text, start, to);
        if (end == ObjectReader.FAILED) {
            // For the sake of the limit on nesting.
            Structure.endOfValue(text, start, to);
            return reader.problem();
        }
        int rest = Structure.skipSpace(text, end, to);
        // Lines that were cut out of an array keep their commas.
        if (rest < to && (text[rest] != ',' || Structure.skipSpace(text, rest + 1, to) < to)) {
            return "the record is not valid JSON: more follows it on its line";
        }
        reader.put(text);
        return null;
    }
}
