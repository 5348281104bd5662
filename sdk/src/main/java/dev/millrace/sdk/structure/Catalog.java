package dev.millrace.sdk.structure;

import dev.millrace.sdk.schema.TableName;
import java.util.List;
import java.util.Map;

/**
 * What a source knows of some tables' structure.
 *
 * @param tables has no entry for a view or the like
 * @param others what the source holds besides tables, such as views and routines
 */
public record Catalog(Map<TableName, Structure> tables, List<Caveat> others) {
    public static final Catalog EMPTY = new Catalog(Map.of(), List.of());
}
