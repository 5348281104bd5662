package dev.millrace.sdk.structure;

import dev.millrace.sdk.schema.TableName;
import java.util.List;

/**
 * A table's reference to a key of another table, or of its own.
 *
 * @param name a source may leave it empty
 * @param matchFull whether its columns must be NULL all together or not at all
 */
public record ForeignKey(
        String name,
        List<String> columns,
        TableName parent,
        List<String> parentColumns,
        Action onUpdate,
        Action onDelete,
        Deferral deferral,
        boolean matchFull) {
    public static final String KIND = "foreign key";

    /** What a change of a parent row does to its children. */
    public enum Action {
        NO_ACTION,
        RESTRICT,
        CASCADE,
        SET_NULL,
        SET_DEFAULT;

        /** Reads SQL's words for it. */
        public static Action of(String words) {
            return valueOf(words.replace(' ', '_'));
        }

        /** SQL's words for it. */
        public String words() {
            return name().replace('_', ' ');
        }
    }
}
