package dev.millrace.sql.postgres.catalog;

import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.Typing;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.SqlSource;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.postgresql.jdbc.PgResultSet;

/**
 * A column, with what only PostgreSQL cares about.
 *
 * @param looseDeclaration its type without any domain, and with its collation
 * @param portable whether its binary form means the same in another database
 */
public record CatalogColumn(Column column, String looseDeclaration, boolean portable) {

    private record Attribute(
            String name, long type, int modifier, boolean nullable, boolean generated, String collation) {}

    static List<CatalogColumn> ofTable(Session session, PostgresTypes types, long table) {
        return ofTables(session, types, new long[] {table}).getOrDefault(table, List.of());
    }

    static Map<Long, List<CatalogColumn>> ofTables(Session session, PostgresTypes types, long[] tables) {
        Map<Long, List<Attribute>> attributes = new HashMap<>();
        session.query(
                """
                SELECT a.attname, a.atttypid, a.atttypmod, a.attnotnull IS FALSE OR (a.attrelid, ARRAY[a.attnum]) IN (SELECT conrelid, conkey FROM pg_constraint WHERE contype = 'n' AND NOT convalidated
                    AND current_setting('server_version_num')::int >= 180000), a.attgenerated <> '',
                  coalesce(' COLLATE ' || c.collnamespace::regnamespace || '.' || quote_ident(c.collname), ''), a.attrelid
                FROM pg_attribute a LEFT JOIN pg_collation c ON c.oid = a.attcollation AND c.collname <> 'default'
                WHERE a.attrelid = ANY (?::oid[]) AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attnum""",
                row -> attributes
                        .computeIfAbsent(row.getLong(7), table -> new ArrayList<>())
                        .add(new Attribute(
                                row.getString(1),
                                row.getLong(2),
                                row.getInt(3),
                                row.getBoolean(4),
                                row.getBoolean(5),
                                row.getString(6))),
                (Object) tables);
        Map<Long, List<CatalogColumn>> columns = new HashMap<>();
        attributes.forEach((table, own) -> columns.put(table, resolve(session, types, own)));
        return columns;
    }

    /** The columns of a query that returns no rows. Their types come without limits. */
    public static List<CatalogColumn> ofQuery(Session session, PostgresTypes types, String query) {
        List<Attribute> attributes = session.call(connection -> {
            try (Statement statement = Session.plainStatement(connection)) {
                ResultSet results = statement.executeQuery(query);
                List<Attribute> found = new ArrayList<>();
                for (int index = 1; index <= results.getMetaData().getColumnCount(); index++) {
                    long type = Integer.toUnsignedLong(
                            results.unwrap(PgResultSet.class).getColumnOID(index));
                    found.add(new Attribute(results.getMetaData().getColumnLabel(index), type, -1, true, false, ""));
                }
                return found;
            }
        });
        SqlSource.requireDistinct(attributes.stream().map(Attribute::name).toList());
        return resolve(session, types, attributes);
    }

    private static List<CatalogColumn> resolve(Session session, PostgresTypes types, List<Attribute> attributes) {
        List<CatalogColumn> columns = new ArrayList<>();
        for (Attribute each : attributes) {
            PostgresTypes.Resolved type = types.resolve(session, each.type(), each.modifier());
            Column column = new Column(
                    each.name(),
                    type.dataType(),
                    Typing.DECLARED,
                    each.nullable(),
                    each.generated(),
                    type.nativeType());
            columns.add(new CatalogColumn(column, type.base() + each.collation(), type.portable()));
        }
        return columns;
    }
}
