package dev.millrace.sdk.parser;

import java.io.Serializable;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What planning found out about a file, beyond its columns.
 *
 * @param start the offset of the first record. No parser sees the bytes before it.
 * @param sections for an indexed format, how many parts can be parsed side by side
 * @param part which of the tables that the file could hold is read, such as a sheet; empty if it holds one
 * @param detected parameters that were worked out, with the values that would say the same
 * @param frame what makes a file of some records; null for the bytes before {@code start}
 */
public record Layout(
        long start,
        int sections,
        String part,
        Map<String, String> detected,
        Set<Trait> traits,
        @Nullable Frame frame) implements Serializable {
    /** Records from the first byte to the last. */
    public static final Layout PLAIN = new Layout(0, 1, "", Map.of(), Set.of(), null);

    /** What helps to infer columns. */
    public enum Trait {
        /** Any record may name a column that the factory did not declare. Without this, finding one restarts the load. */
        OPEN_COLUMNS,
        /** The parser's {@code alignPortion} is right often enough to take samples with, though not to apportion. */
        ALIGNS_ROUGHLY,
        /** No value is in a regional notation, unless the user says so. */
        STANDARD_NOTATION,
        /** The file has the look of a country that writes decimal commas. */
        DECIMAL_COMMA_LIKELY
    }

    /**
     * What goes around rejected records to make a file that can be read again.
     *
     * @param parameters those that such a file needs
     */
    public record Frame(String opening, String closing, Map<String, String> parameters) implements Serializable {}

    public Layout startingAt(long offset) {
        return new Layout(offset, sections, part, detected, traits, frame);
    }
}
