package dev.millrace.sql.generic.value;

import dev.millrace.sdk.error.TransientException;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sql.jdbc.Session;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A column of a result, as its driver describes it.
 *
 * @param code one of {@link Types}, or the driver's own
 * @param declaration its type as CREATE TABLE would have it
 * @param mayHaveNanoseconds whether its clock may be finer than a batch's
 * @param javaClass what the driver would make of a value
 */
public record SqlColumn(
        String name, DataType type, int code, String declaration, boolean mayHaveNanoseconds, String javaClass) {
    // A limit as high as these is a database's way of saying that there is none.
    public static final int UNLIMITED_LENGTH = 10_000_000;
    private static final int UNLIMITED_DIGITS = 1000;
    private static final int MICROSECOND_DIGITS = 6;

    private static final Pattern ZONED =
            Pattern.compile("TIMESTAMP.* WITH (LOCAL )?TIME ?ZONE|TIMESTAMPTZ|DATETIMEOFFSET");
    private static final Set<Integer> TEXTS = Set.of(
            Types.CHAR,
            Types.VARCHAR,
            Types.LONGVARCHAR,
            Types.CLOB,
            Types.NCHAR,
            Types.NVARCHAR,
            Types.LONGNVARCHAR,
            Types.NCLOB);
    private static final Set<Integer> SIZED =
            Set.of(Types.CHAR, Types.VARCHAR, Types.NCHAR, Types.NVARCHAR, Types.BINARY, Types.VARBINARY);

    public static List<SqlColumn> allOf(ResultSetMetaData result) throws SQLException {
        List<SqlColumn> columns = new ArrayList<>();
        for (int index = 1; index <= result.getColumnCount(); index++) {
            DataType type = typeOf(result, index);
            int scale = result.getScale(index);
            columns.add(new SqlColumn(
                    result.getColumnLabel(index),
                    type,
                    result.getColumnType(index),
                    declarationOf(result, index, type),
                    // Some drivers give every clock a scale of 0.
                    type.kind().hasClock() && (scale <= 0 || scale > MICROSECOND_DIGITS),
                    String.valueOf(result.getColumnClassName(index))));
        }
        return columns;
    }

    /** The columns of a table, or of whatever else may follow a FROM. */
    public static List<SqlColumn> allOf(Session session, String from) {
        return Queries.over(session, "SELECT * FROM " + from + " WHERE 1 = 0", result -> allOf(result.getMetaData()));
    }

    public static SqlColumn named(String name, List<SqlColumn> columns) {
        return columns.stream()
                .filter(column -> column.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new TransientException("Something else has just removed column " + name + "."));
    }

    /** Whether the database fills shorter text with spaces. */
    public boolean isPadded() {
        return type.kind() == Kind.TEXT && (code == Types.CHAR || code == Types.NCHAR);
    }

    /** Whether its type is unknown, so that its values are whatever the driver prints for them. */
    boolean isOpaque() {
        return type.kind() == Kind.TEXT && !TEXTS.contains(code);
    }

    private static DataType typeOf(ResultSetMetaData result, int index) throws SQLException {
        String name = result.getColumnTypeName(index).toUpperCase(Locale.ROOT);
        int size = result.getPrecision(index);
        int code = result.getColumnType(index);
        if (ZONED.matcher(name).matches()) {
            return DataType.of(Kind.TIMESTAMPTZ);
        } else if (name.equals("UUID") || name.equals("UNIQUEIDENTIFIER")) {
            return DataType.of(Kind.UUID);
        } else if (name.equals("JSON")) {
            return DataType.of(Kind.JSON);
        } else if (TEXTS.contains(code)) {
            return size > 0 && size < UNLIMITED_LENGTH ? DataType.text(size) : DataType.TEXT;
        }
        String javaClass = String.valueOf(result.getColumnClassName(index));
        return switch (code) {
            case Types.BOOLEAN -> DataType.of(Kind.BOOLEAN);
            case Types.BIT -> size > 1 ? DataType.TEXT : DataType.of(Kind.BOOLEAN);
            case Types.TINYINT -> DataType.of(Kind.INT16);
            case Types.SMALLINT -> DataType.of(result.isSigned(index) ? Kind.INT16 : Kind.INT32);
            case Types.INTEGER -> DataType.of(result.isSigned(index) ? Kind.INT32 : Kind.INT64);
            case Types.BIGINT -> result.isSigned(index) ? DataType.of(Kind.INT64) : DataType.decimal(20, 0);
            case Types.REAL -> DataType.of(javaClass.equals("java.lang.Double") ? Kind.DOUBLE : Kind.FLOAT);
            case Types.FLOAT, Types.DOUBLE ->
                DataType.of(javaClass.equals("java.lang.Float") ? Kind.FLOAT : Kind.DOUBLE);
            case Types.NUMERIC, Types.DECIMAL -> {
                int scale = result.getScale(index);
                boolean fixed =
                        size > 0 && size <= UNLIMITED_DIGITS && scale >= 0 && scale <= size && !name.equals("DECFLOAT");
                yield fixed ? DataType.decimal(size, scale) : DataType.of(Kind.DECIMAL);
            }
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> DataType.of(Kind.BINARY);
            case Types.DATE -> DataType.of(javaClass.endsWith("Timestamp") ? Kind.TIMESTAMP : Kind.DATE);
            case Types.TIME -> DataType.of(Kind.TIME);
            case Types.TIMESTAMP -> DataType.of(Kind.TIMESTAMP);
            case Types.TIMESTAMP_WITH_TIMEZONE -> DataType.of(Kind.TIMESTAMPTZ);
            default -> ofClass(javaClass);
        };
    }

    /** A driver's own type may yet be a plain number. */
    private static DataType ofClass(String javaClass) {
        return switch (javaClass) {
            case "java.lang.Float" -> DataType.of(Kind.FLOAT);
            case "java.lang.Double" -> DataType.of(Kind.DOUBLE);
            case "java.math.BigInteger", "java.math.BigDecimal" -> DataType.of(Kind.DECIMAL);
            default -> DataType.TEXT;
        };
    }

    private static String declarationOf(ResultSetMetaData result, int index, DataType type) throws SQLException {
        String name = result.getColumnTypeName(index);
        int size = result.getPrecision(index);
        int scale = result.getScale(index);
        if (name.contains("(") || type.kind() == Kind.UUID) {
            return name;
        } else if (type.kind() == Kind.DECIMAL && name.matches("(?i)DECIMAL|NUMERIC|NUMBER")) {
            return size > 0 && scale >= 0 ? name + "(" + size + "," + scale + ")" : name;
        } else if (type.kind().hasClock() && name.matches("(?i)(TIME|TIMESTAMP|DATETIME2|DATETIMEOFFSET)( .*)?")) {
            return name.replaceFirst("^\\w+", "$0(" + scale + ")");
        }
        boolean sized = SIZED.contains(result.getColumnType(index)) || name.matches("(?i)[CB]LOB|BIT( VARYING)?");
        return sized && size > 0 ? withSize(name, Integer.toString(size)) : name;
    }

    /** Puts a size in a type's name: at the place that the driver has marked, or else before any FOR, or at the end. */
    public static String withSize(String name, String size) {
        return name.replaceFirst(" ?\\(\\)|(?= FOR )|$", "(" + size + ")");
    }
}
