package dev.millrace.sql.difference;

import dev.millrace.sdk.schema.TableName;
import java.util.List;
import java.util.Set;

/**
 * What matters about a table when its rows are changed.
 *
 * @param sql how to name exactly its own rows in a FROM, UPDATE or DELETE
 * @param frozen columns that take a value when inserted but cannot be updated
 * @param references the foreign keys that point at it
 */
public record Relation(String sql, Set<String> frozen, List<Reference> references) {
    /**
     * A foreign key, seen from the table that it points at.
     *
     * @param cascades whether deleting a parent deletes or changes its children
     */
    public record Reference(TableName child, List<String> childColumns, List<String> parentColumns, boolean cascades) {}
}
