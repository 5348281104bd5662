package dev.millrace.sql.mysql.history;

import dev.millrace.sdk.schema.Column;
import dev.millrace.sql.mysql.catalog.MysqlType;
import dev.millrace.sql.mysql.catalog.Spelling;
import java.util.function.UnaryOperator;

/** Turns a key's values into bytes that no session's settings have a say in, and back. */
final class Keys {
    private Keys() {}

    /** Text stays in its column's character set. The rest is spelled, so that it can be read as the same value. */
    static String record(Column column, String row) {
        String value = row + "." + Spelling.name(column.name());
        return switch (MysqlType.of(column).orElseThrow().name()) {
            case "timestamp" -> bytes("if(%1$s IS NULL, NULL, ifnull(unix_timestamp(%1$s), 0))".formatted(value));
            case "float", "double" -> bytes(value + " + 0e0");
            case "bit" -> bytes(value + " + 0");
            default -> bytes(value);
        };
    }

    static String bytes(String value) {
        return "CAST(concat(" + value + ") AS BINARY)";
    }

    /** The session must be in UTC. */
    static String restore(Column column, String recorded) {
        MysqlType type = MysqlType.of(column).orElseThrow();
        UnaryOperator<String> as = name -> "CAST(" + recorded + " AS " + name + ")";
        if (!type.charset().isEmpty()) {
            String length = type.is("char", "varchar") ? "(" + type.size() + ")" : "";
            return "(" + as.apply("CHAR" + length + " CHARACTER SET " + type.charset()) + " COLLATE " + type.collation()
                    + ")";
        }
        return switch (type.name()) {
            case "tinyint", "smallint", "mediumint", "int", "bigint" ->
                as.apply(type.isUnsigned() ? "UNSIGNED" : "SIGNED");
            case "bit", "year" -> as.apply("UNSIGNED");
            case "decimal" -> as.apply("DECIMAL(" + type.size() + ", " + Math.max(type.scale(), 0) + ")");
            case "float", "double", "date" -> as.apply(type.name());
            case "time", "datetime" -> as.apply(type.name() + "(6)");
            case "timestamp" ->
                "CAST(if(%1$s > 0, from_unixtime(%1$s), 0) AS DATETIME(6))".formatted(as.apply("DECIMAL(20, 6)"));
            case "uuid", "inet4", "inet6" -> "CAST(CONVERT(" + recorded + " USING ascii) AS " + type.name() + ")";
            case "binary", "varbinary" -> "left(" + recorded + ", " + type.size() + ")";
            default -> recorded;
        };
    }
}
