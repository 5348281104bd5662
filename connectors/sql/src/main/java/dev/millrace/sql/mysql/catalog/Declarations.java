package dev.millrace.sql.mysql.catalog;

import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;

/**
 * The types of one table's new columns. They depend on one another, since a row's and a key's sizes are both limited.
 */
public final class Declarations {
    private static final int BYTES_PER_CHARACTER = 4;
    private static final int KEY_BYTES = 3072;
    private static final int ROW_BYTES = 65_535;
    // More than any column takes of a row or a key, other than short text or bytes.
    private static final int OTHER_BYTES = 32;
    private static final int MAX_PRECISION = 65;
    private static final int MAX_SCALE = 30;

    private final Server server;
    private final Predicate<String> knowsCollation;
    private final Map<String, Integer> keyLimits = new HashMap<>();
    private final Set<String> offPage = new HashSet<>();

    /**
     * Lays a table out.
     *
     * @param keys the columns of each index that must take whole values
     */
    public Declarations(
            Server server, Predicate<String> knowsCollation, List<Column> columns, List<List<String>> keys) {
        this.server = server;
        this.knowsCollation = knowsCollation;
        for (List<String> key : keys) {
            shareKey(columns.stream()
                    .filter(column -> key.contains(column.name()))
                    .toList());
        }
        long room = ROW_BYTES - (long) OTHER_BYTES * columns.size();
        // Keys first, and then the shortest, so that few columns need to be long text.
        for (Column column : columns.stream()
                .filter(each -> isString(each) && own(each).isEmpty())
                .sorted(Comparator.comparing((Column each) -> !keyLimits.containsKey(each.name()))
                        .thenComparingInt(Declarations::length))
                .toList()) {
            room -= (long) BYTES_PER_CHARACTER
                    * Math.min(length(column), keyLimits.getOrDefault(column.name(), Integer.MAX_VALUE));
            if (room < 0) {
                offPage.add(column.name());
            }
        }
    }

    public String of(Column column) {
        Optional<MysqlType> own = own(column);
        Integer limit = keyLimits.get(column.name());
        if (limit != null) {
            return column.type().kind() == Kind.BINARY
                    ? "varbinary(" + BYTES_PER_CHARACTER * limit + ")"
                    : "varchar(" + limit + ")" + own.map(this::collation).orElse(server.exactText());
        }
        return own.map(type -> type.is("json") ? "json" : type.base() + collation(type))
                .orElseGet(() -> standard(column));
    }

    /** Whether a column holds less than its source, so as to fit a key. */
    public boolean isShortened(Column column) {
        return keyLimits.containsKey(column.name());
    }

    /** The declaration that a column has in its own database, if this server understands it. */
    private Optional<MysqlType> own(Column column) {
        return MysqlType.of(column)
                .filter(type -> server.mariaDb()
                        || !(type.is("uuid", "inet4", "inet6") || type.base().equals(MysqlType.JSON_TEXT)));
    }

    private String collation(MysqlType type) {
        if (type.charset().isEmpty()) {
            return "";
        }
        return knowsCollation.test(type.collation())
                ? " CHARACTER SET " + type.charset() + " COLLATE " + type.collation()
                : server.exactText();
    }

    private String standard(Column column) {
        DataType type = column.type();
        String fraction = type.scale() == 0 ? "" : "(" + (type.scale() == DataType.ANY ? 6 : type.scale()) + ")";
        return switch (type.kind()) {
            case BOOLEAN -> "tinyint(1)";
            case INT16 -> "smallint";
            case INT32 -> "int";
            case INT64 -> "bigint";
            case FLOAT -> "float";
            case DOUBLE -> "double";
            case DECIMAL -> decimal(type);
            case TEXT, NATIVE ->
                (type.size() == DataType.ANY || offPage.contains(column.name())
                                ? "longtext"
                                : "varchar(" + type.size() + ")")
                        + server.exactText();
            case BINARY -> "longblob";
            case DATE -> "date";
            case TIME -> "time" + fraction;
            case TIMESTAMP -> "datetime" + fraction;
            case TIMESTAMPTZ -> "timestamp" + fraction;
            // MariaDB's own type refuses some UUIDs.
            case UUID -> "char(36) CHARACTER SET ascii COLLATE ascii_general_ci";
            // MySQL's own type rounds long numbers.
            case JSON -> server.mariaDb() ? "json" : "longtext" + server.exactText();
        };
    }

    private String decimal(DataType type) {
        if (type.scale() == DataType.ANY) {
            return "decimal(" + MAX_PRECISION + "," + MAX_SCALE + ")";
        }
        return type.size() <= MAX_PRECISION && type.scale() <= MAX_SCALE
                ? "decimal(" + type.size() + "," + type.scale() + ")"
                : "varchar(" + (type.size() + "-0.".length()) + ") CHARACTER SET ascii COLLATE ascii_bin";
    }

    /** Gives each part of a key the characters that it asks for, or else an equal share of those that are left. */
    private void shareKey(List<Column> key) {
        if (key.stream()
                .allMatch(column -> own(column).filter(type -> !type.isLong()).isPresent())) {
            return;
        }
        List<Column> strings = key.stream()
                .filter(Declarations::isString)
                .sorted(Comparator.comparingInt(Declarations::length))
                .toList();
        int room = (KEY_BYTES - 2 * OTHER_BYTES * (key.size() - strings.size())) / BYTES_PER_CHARACTER;
        for (int index = 0; index < strings.size(); index++) {
            int share = room / (strings.size() - index);
            Column column = strings.get(index);
            if (length(column) > share) {
                keyLimits.merge(column.name(), share, Math::min);
            }
            room -= Math.min(length(column), share);
        }
    }

    private static boolean isString(Column column) {
        Kind kind = column.type().kind();
        return MysqlType.of(column)
                .map(type -> type.isLong() || type.is("varchar", "char"))
                .orElse(kind == Kind.TEXT || kind == Kind.NATIVE || kind == Kind.JSON || kind == Kind.BINARY);
    }

    private static int length(Column column) {
        return column.type().size() == DataType.ANY
                ? Integer.MAX_VALUE
                : column.type().size();
    }
}
