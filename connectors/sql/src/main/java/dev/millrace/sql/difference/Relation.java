package dev.millrace.sql.difference;

import dev.millrace.sdk.schema.TableName;
import java.util.List;
import java.util.Set;

/**
 * What matters about a table when its rows are changed.
 *
 * @param sql how to name exactly its own rows in a FROM, UPDATE or DELETE
 * @param conflictRule what follows INSERT or UPDATE so that a conflict is an error, whatever the table says
 * @param frozen columns that take a value when inserted but cannot be updated
 * @param references the foreign keys that point at it
 * @param deferred its own foreign keys that the database will not check before the commit
 */
public record Relation(
        String sql, String conflictRule, Set<String> frozen, List<ForeignKey> references, List<ForeignKey> deferred) {
    /**
     * A foreign key.
     *
     * @param cascades whether deleting a parent deletes or changes its children
     */
    public record ForeignKey(
            TableName child,
            List<String> childColumns,
            TableName parent,
            List<String> parentColumns,
            boolean cascades) {}

    boolean cascades() {
        return references.stream().anyMatch(ForeignKey::cascades);
    }
}
