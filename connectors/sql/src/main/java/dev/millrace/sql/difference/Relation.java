package dev.millrace.sql.difference;

import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.schema.TableName;
import dev.millrace.sql.jdbc.Sql;
import java.util.List;
import java.util.Set;

/**
 * What matters about a table when its rows are changed.
 *
 * @param sql how to name exactly its own rows in a FROM, UPDATE or DELETE
 * @param conflictRule what follows INSERT or UPDATE so that a conflict is an error, whatever the table says
 * @param frozen columns that an UPDATE sets only if it must, such as those that take a value only when inserted
 * @param exact text columns that are known to be equal only if their bytes are
 * @param references the foreign keys that point at it
 * @param deferred its own foreign keys that the database will not check before the commit
 * @param own all its own foreign keys, where {@link DifferenceDialect#executeTogether} needs them
 */
public record Relation(
        String sql,
        String conflictRule,
        Set<String> frozen,
        Set<String> exact,
        List<ForeignKey> references,
        List<ForeignKey> deferred,
        List<ForeignKey> own) {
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
            boolean cascades) {
        /** For a FROM: the child's rows {@code c} that have no parent. */
        public String orphans() {
            return Sql.name(child) + " c WHERE "
                    + childColumns.stream()
                            .map(column -> "c." + Sql.name(column) + " IS NOT NULL AND ")
                            .collect(joining())
                    + "NOT EXISTS (SELECT 1 FROM " + Sql.name(parent) + " p WHERE (" + Sql.names("p", parentColumns)
                    + ") = (" + Sql.names("c", childColumns) + "))";
        }
    }

    boolean cascades() {
        return references.stream().anyMatch(ForeignKey::cascades);
    }
}
