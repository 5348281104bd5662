package dev.millrace.sql.generic.load;

import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sql.generic.catalog.Reference;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * How foreign keys tie one table to others.
 *
 * @param references the keys that point at it
 * @param circular its own keys that lead back to it through the tables being published
 */
record Links(List<Reference> references, List<Reference> circular) {
    /** The links of one table, given the keys that point at each of those being published. */
    static Links of(TableName table, Map<TableName, List<Reference>> references) {
        Set<TableName> descendants = new LinkedHashSet<>();
        addDescendants(table, references, descendants);
        return new Links(
                references.getOrDefault(table, List.of()),
                descendants.stream()
                        .flatMap(parent -> references.getOrDefault(parent, List.of()).stream())
                        .filter(key -> key.child().equals(table))
                        .toList());
    }

    boolean isInCycle() {
        return !circular.isEmpty();
    }

    boolean cascades() {
        return references.stream().anyMatch(Reference::cascades);
    }

    /** The loaded columns that take a row out of its cycles while they are NULL. */
    List<String> detachable(Bench bench) {
        return circular.stream()
                .flatMap(key -> key.childColumns().stream())
                .distinct()
                .filter(name -> !bench.key.isEmpty()
                        && !bench.key.contains(name)
                        && bench.request
                                .table()
                                .column(name)
                                .filter(Column::nullable)
                                .isPresent())
                .toList();
    }

    private static void addDescendants(
            TableName table, Map<TableName, List<Reference>> references, Set<TableName> found) {
        if (references.containsKey(table) && found.add(table)) {
            references.get(table).forEach(key -> addDescendants(key.child(), references, found));
        }
    }
}
