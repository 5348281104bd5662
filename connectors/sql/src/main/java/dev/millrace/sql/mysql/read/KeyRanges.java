package dev.millrace.sql.mysql.read;

import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.schema.Column;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.mysql.catalog.MysqlType;
import dev.millrace.sql.mysql.catalog.Spelling;
import java.util.List;

/**
 * Cuts a table into ranges of its primary key that hold equally many rows, however the keys are skewed. The server
 * finds each bound and compares with it, so its own collations decide.
 */
public final class KeyRanges {
    private final List<Column> key;

    /** Ranges over as many of a key's first columns as have bounds that can be written exactly. */
    public KeyRanges(List<Column> wholeKey) {
        key = wholeKey.stream()
                .takeWhile(column -> !literalOf(column).isEmpty())
                .toList();
    }

    public boolean isUsable() {
        return !key.isEmpty();
    }

    /**
     * The bound that lies so many rows after another, as literals with commas between them; empty at the end.
     *
     * @param from a relation and a WHERE clause
     * @param after a bound, or empty for the start
     */
    public String next(Session session, String from, String after, long rows) {
        String names = key.stream().map(column -> Spelling.name(column.name())).collect(joining(", "));
        String literals = key.stream().map(KeyRanges::literalOf).collect(joining(", "));
        return session
                .strings("SELECT concat_ws(',', " + literals + ") FROM (SELECT " + names + " FROM " + from
                        + between(after, "") + " ORDER BY " + names + " LIMIT 1 OFFSET " + (rows - 1) + ") bound")
                .stream()
                .findFirst()
                .orElse("");
    }

    /** More conditions for a WHERE: after one bound, and up to another. Either may be empty. */
    public String between(String after, String last) {
        return (after.isEmpty() ? "" : " AND " + compare(after.split(","), 0, " > ", " > "))
                + (last.isEmpty() ? "" : " AND " + compare(last.split(","), 0, " < ", " <= "));
    }

    /** Spelled out, since a comparison of rows would not use the index. */
    private String compare(String[] bound, int part, String operator, String lastOperator) {
        String name = Spelling.name(key.get(part).name());
        return part + 1 == bound.length
                ? name + lastOperator + bound[part]
                : "(" + name + operator + bound[part] + " OR " + name + " = " + bound[part] + " AND "
                        + compare(bound, part + 1, operator, lastOperator) + ")";
    }

    /** An expression for the literal of a column's value. Empty where order and comparison could disagree. */
    private static String literalOf(Column column) {
        MysqlType type = MysqlType.of(column).orElseThrow();
        String name = Spelling.name(column.name());
        return switch (type.name()) {
            case "tinyint", "smallint", "mediumint", "int", "bigint", "decimal" -> name;
            case "date", "datetime", "uuid" -> "quote(concat(" + name + "))";
            case "char", "varchar" -> "concat('_" + type.charset() + " X''', hex(" + name + "), '''')";
            case "binary", "varbinary" -> "concat('X''', hex(" + name + "), '''')";
            default -> "";
        };
    }
}
