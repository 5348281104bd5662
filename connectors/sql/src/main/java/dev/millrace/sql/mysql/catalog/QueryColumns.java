package dev.millrace.sql.mysql.catalog;

import dev.millrace.sdk.schema.Column;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.SqlSource;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The columns of a query's result, which only the driver describes. */
public final class QueryColumns {
    private static final int MAX_PRECISION = 65;

    private QueryColumns() {}

    /** Describes everything that is selected from a relation, without reading any row. */
    public static List<Column> of(Session session, Server server, String from) {
        List<Column> columns = session.call(connection -> {
            try (Statement statement = Session.plainStatement(connection)) {
                ResultSetMetaData result = statement
                        .executeQuery("SELECT * FROM " + from + " LIMIT 0")
                        .getMetaData();
                List<Column> found = new ArrayList<>();
                for (int index = 1; index <= result.getColumnCount(); index++) {
                    found.add(column(result, index, server));
                }
                return found;
            }
        });
        SqlSource.requireDistinct(columns.stream().map(Column::name).toList());
        return columns;
    }

    public static Column column(ResultSetMetaData result, int index, Server server) throws SQLException {
        return MysqlType.parse(declaration(result, index, server)).column(result.getColumnLabel(index), true, false);
    }

    /** Text and bytes come without limits, and text with whatever collation a filter on the query would see. */
    private static String declaration(ResultSetMetaData result, int index, Server server) throws SQLException {
        String name = result.getColumnTypeName(index).toLowerCase(Locale.ROOT).replace("integer", "int");
        int scale = result.getScale(index);
        return switch (name.split(" ")[0]) {
            case "tinyint", "smallint", "mediumint", "int", "bigint", "float", "double", "date", "year", "uuid" -> name;
            case "bit" -> "bit(" + result.getPrecision(index) + ")";
            case "decimal" -> "decimal(" + MAX_PRECISION + "," + scale + ")";
            case "time", "datetime", "timestamp" -> name + "(" + Math.min(scale, 6) + ")";
            case "json" -> server.mariaDb() ? MysqlType.JSON_TEXT : name;
            default ->
                switch (result.getColumnType(index)) {
                    case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> "longblob";
                    default -> "longtext";
                };
        };
    }
}
