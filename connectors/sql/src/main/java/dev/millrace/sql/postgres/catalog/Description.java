package dev.millrace.sql.postgres.catalog;

import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sql.jdbc.Session;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** All that it takes to plan the reading of a table. */
public record Description(CatalogTable source, List<CatalogColumn> columns, Table table, CatalogTable.Extent extent) {
    /** Describes any number of tables in three queries. They must be locked. */
    public static Map<TableName, Description> of(Session session, PostgresTypes types, List<CatalogTable> tables) {
        long[] oids = tables.stream().mapToLong(CatalogTable::oid).toArray();
        Map<Long, List<CatalogColumn>> columns = CatalogColumn.ofTables(session, types, oids);
        Map<Long, CatalogTable.Keys> keys = CatalogTable.keys(session, oids);
        Map<Long, CatalogTable.Extent> extents = CatalogTable.extents(session, oids);
        Map<TableName, Description> descriptions = new HashMap<>();
        for (CatalogTable table : tables) {
            List<CatalogColumn> own = columns.getOrDefault(table.oid(), List.of());
            descriptions.put(
                    table.name(),
                    new Description(
                            table,
                            own,
                            table.describe(own, keys),
                            extents.getOrDefault(table.oid(), CatalogTable.Extent.UNKNOWN)));
        }
        return descriptions;
    }
}
