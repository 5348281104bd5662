package dev.millrace.sdk.target;

import dev.millrace.sdk.schema.TableName;
import java.util.Set;

/**
 * What the engine must know to fit a source's structure to a target.
 *
 * @param shared the things whose names must differ across their schema, and not only within their table
 * @param taken the shared names that are in use, each with its schema
 * @param linksNeedOneType whether both sides of a foreign key must be numbers of one size
 */
public record StructureRules(Set<Named> shared, Set<TableName> taken, boolean linksNeedOneType) {
    /** What has a name. Where indexes share theirs, they do so with sequences and tables too. */
    public enum Named {
        INDEX,
        FOREIGN_KEY,
        CHECK
    }
}
