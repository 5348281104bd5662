package dev.millrace.sdk.source;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a column does to the values that are put in it, beyond what its type says. A comparison needs it to tell a value
 * that was stored faithfully from one that has changed.
 *
 * @param name equal for two columns, of any databases, only if a value is read from both alike; empty if unknown
 * @param speller for a native type that takes several spellings of one value
 */
public record StoredForm(
        String name, Set<Habit> habits, @Nullable Speller speller) {
    /** A column of which nothing more is known. It is taken to pad text if it is declared as {@code char(n)}. */
    public static final StoredForm PLAIN = new StoredForm("", Set.of(), null);

    /** One thing that a column does. */
    public enum Habit {
        /** It adds or drops spaces at the end of a text. */
        PADS_TEXT,
        /** It cannot hold the character U+0000. */
        REFUSES_NUL,
        /** It keeps a document's content, but not its spacing, its escapes, its order of keys or how it spells numbers. */
        REWRITES_JSON,
        /** It tells -0 from 0, which many databases do not. */
        KEEPS_NEGATIVE_ZERO
    }

    /** Asks a database how it would spell some values. Several threads call it at once. */
    public interface Speller {
        /** An answer for each text, in order. It stores nothing. */
        List<Spelling> spell(List<String> texts);
    }

    /**
     * What would become of one value.
     *
     * @param text what would be read back, or else why the value is refused, as the end of a sentence
     */
    public record Spelling(String text, boolean refused) {}

    /** Whether both are known to be the same form. */
    public boolean isLike(StoredForm other) {
        return !name.isEmpty() && name.equals(other.name);
    }
}
