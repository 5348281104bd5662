package dev.millrace.sdk.structure;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What one table has besides its columns' types and nullability. A source gives it under its own names, and a target
 * gets it under the target's. The maps are by column.
 *
 * @param comment the table's own, or empty
 * @param caveats what the rest cannot express, such as triggers
 */
public record Structure(
        Map<String, Default> defaults,
        Map<String, Identity> identities,
        Map<String, String> comments,
        String comment,
        List<Index> indexes,
        List<ForeignKey> foreignKeys,
        List<Clause> clauses,
        List<Caveat> caveats) {
    public static final Structure NONE = new Builder().build();

    /** Gathers a structure piece by piece, as a catalogue gives it. */
    public static final class Builder {
        private final Map<String, Default> defaults = new LinkedHashMap<>();
        private final Map<String, Identity> identities = new LinkedHashMap<>();
        private final Map<String, String> comments = new LinkedHashMap<>();
        private final List<Index> indexes = new ArrayList<>();
        private final List<ForeignKey> foreignKeys = new ArrayList<>();
        private final List<Clause> clauses = new ArrayList<>();
        private final List<Caveat> caveats = new ArrayList<>();
        private String comment = "";

        public void add(String column, Default value) {
            defaults.put(column, value);
        }

        public void add(String column, Identity identity) {
            identities.put(column, identity);
        }

        public void add(Index index) {
            indexes.add(index);
        }

        public void add(ForeignKey key) {
            foreignKeys.add(key);
        }

        public void add(Clause clause) {
            clauses.add(clause);
        }

        public void add(Caveat caveat) {
            caveats.add(caveat);
        }

        /** Sets the table's comment, if there is one. */
        public void comment(@Nullable String text) {
            comment = Objects.requireNonNullElse(text, "");
        }

        /** Sets a column's comment, if there is one. */
        public void comment(String column, @Nullable String text) {
            if (text != null && !text.isEmpty()) {
                comments.put(column, text);
            }
        }

        public Structure build() {
            return new Structure(
                    Collections.unmodifiableMap(new LinkedHashMap<>(defaults)),
                    Collections.unmodifiableMap(new LinkedHashMap<>(identities)),
                    Collections.unmodifiableMap(new LinkedHashMap<>(comments)),
                    comment,
                    List.copyOf(indexes),
                    List.copyOf(foreignKeys),
                    List.copyOf(clauses),
                    List.copyOf(caveats));
        }
    }
}
