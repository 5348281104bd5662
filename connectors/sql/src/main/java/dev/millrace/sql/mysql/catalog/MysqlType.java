package dev.millrace.sql.mysql.catalog;

import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.NativeType;
import dev.millrace.sdk.schema.Typing;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A column's declared type, taken apart.
 *
 * @param base as the catalogue's {@code column_type}, such as {@code int(10) unsigned}
 * @param name its first word
 * @param size the first number in its parentheses, or {@link DataType#ANY}
 * @param scale the second
 * @param labels those of an enum or set
 * @param charset empty unless it is text
 */
public record MysqlType(
        String base, String name, int size, int scale, List<String> labels, String charset, String collation) {
    public static final String SYSTEM = "mysql";

    /** MariaDB's JSON, which is text with a check, and unlike MySQL's keeps a document as it was written. */
    public static final String JSON_TEXT = "json text";

    private static final Pattern WHOLE =
            Pattern.compile("(?s)((\\w+)(?:\\((\\d+)(?:,(\\d+))?\\))?.*?)(?: CHARACTER SET (\\w+) COLLATE (\\w+))?");
    private static final Pattern LABEL = Pattern.compile("'((?:[^'\\\\]++|''|\\\\.)*+)'", Pattern.DOTALL);
    private static final Pattern ESCAPE = Pattern.compile("['\\\\](.)", Pattern.DOTALL);
    private static final List<String> INTEGERS = List.of("tinyint", "smallint", "mediumint", "int", "bigint");
    private static final List<String> LENGTHS = List.of("tiny", "", "medium", "long");

    public static MysqlType parse(String declaration) {
        Matcher parts = WHOLE.matcher(declaration);
        if (!parts.matches()) {
            throw new IllegalArgumentException("Not a type: " + declaration);
        }
        return new MysqlType(
                parts.group(1),
                parts.group(2),
                parts.group(3) == null ? DataType.ANY : Integer.parseInt(parts.group(3)),
                parts.group(4) == null ? DataType.ANY : Integer.parseInt(parts.group(4)),
                LABEL.matcher(parts.group(1))
                        .results()
                        .map(label -> unescape(label.group(1)))
                        .toList(),
                Objects.requireNonNullElse(parts.group(5), ""),
                Objects.requireNonNullElse(parts.group(6), ""));
    }

    /** A column's type, if it comes from this kind of database. */
    public static Optional<MysqlType> of(Column column) {
        return Optional.ofNullable(column.nativeType())
                .filter(own -> own.system().equals(SYSTEM))
                .map(own -> parse(own.declaration()));
    }

    /** The text of a literal that the catalogue gives, without its outer quotes. */
    public static String unescape(String literal) {
        return ESCAPE.matcher(literal)
                .replaceAll(escape -> Matcher.quoteReplacement(
                        switch (escape.group(1)) {
                            case "0" -> "\0";
                            case "n" -> "\n";
                            case "r" -> "\r";
                            case "Z" -> "\032";
                            default -> escape.group(1);
                        }));
    }

    public String declaration() {
        return charset.isEmpty() ? base : base + " CHARACTER SET " + charset + " COLLATE " + collation;
    }

    public boolean is(String... names) {
        return List.of(names).contains(name);
    }

    public boolean isUnsigned() {
        return labels.isEmpty() && base.contains(" unsigned");
    }

    public boolean isTemporal() {
        return is("date", "time", "datetime", "timestamp");
    }

    /** Whether an index can take only the start of its values. */
    public boolean isLong() {
        return name.endsWith("text") || name.endsWith("blob") || is("json");
    }

    /** The type that holds its values, apart from zero dates and times outside a day. */
    public DataType dataType() {
        return switch (name) {
            case "tinyint", "year" -> DataType.of(Kind.INT16);
            case "smallint" -> DataType.of(isUnsigned() ? Kind.INT32 : Kind.INT16);
            case "mediumint" -> DataType.of(Kind.INT32);
            case "int" -> DataType.of(isUnsigned() ? Kind.INT64 : Kind.INT32);
            case "bigint" -> isUnsigned() ? DataType.decimal(20, 0) : DataType.of(Kind.INT64);
            case "bit" ->
                size < Long.SIZE ? DataType.of(size == 1 ? Kind.BOOLEAN : Kind.INT64) : DataType.decimal(20, 0);
            case "decimal" -> DataType.decimal(size, Math.max(scale, 0));
            case "float" -> DataType.of(Kind.FLOAT);
            case "double" -> DataType.of(Kind.DOUBLE);
            case "date" -> DataType.of(Kind.DATE);
            case "time" -> clock(Kind.TIME);
            case "datetime" -> clock(Kind.TIMESTAMP);
            case "timestamp" -> clock(Kind.TIMESTAMPTZ);
            case "char", "varchar" -> DataType.text(Math.max(size, 1));
            case "json" -> DataType.of(Kind.JSON);
            case "uuid" -> DataType.of(Kind.UUID);
            case "enum", "set", "inet4", "inet6", "tinytext", "text", "mediumtext", "longtext" -> DataType.TEXT;
            // Geometries and vectors too, in the form in which they are stored.
            default -> DataType.of(Kind.BINARY);
        };
    }

    /** Whether it takes every value of a narrower type of its own family. */
    public boolean extendsType(MysqlType older) {
        if (INTEGERS.contains(name) && INTEGERS.contains(older.name)) {
            return INTEGERS.indexOf(name) > INTEGERS.indexOf(older.name) && (older.isUnsigned() || !isUnsigned());
        }
        if (!charset.equals(older.charset) && !charset.equals("utf8mb4")) {
            return false;
        }
        if (isLong() && !is("json")) {
            return dataType().kind() == older.dataType().kind()
                    && !older.is("enum", "set")
                    && (!older.isLong() || length() > older.length());
        }
        return name.equals(older.name)
                && (is("enum", "set")
                        ? labels.size() > older.labels.size() && labels.containsAll(older.labels)
                        : size > older.size && (isTemporal() || is("varbinary", "bit")));
    }

    private int length() {
        return LENGTHS.indexOf(name.replaceFirst("text$|blob$", ""));
    }

    private DataType clock(Kind kind) {
        return new DataType(kind, DataType.ANY, Math.max(size, 0));
    }

    /** A column of this type, as the catalogue declares it. */
    public Column column(String columnName, boolean nullable, boolean generated) {
        return new Column(
                columnName, dataType(), Typing.DECLARED, nullable, generated, new NativeType(SYSTEM, declaration()));
    }
}
