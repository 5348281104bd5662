package dev.millrace.sql.sqlite;

import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.NativeType;
import dev.millrace.sql.jdbc.Sql;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Maps declared types to Millrace's and back. SQLite ignores a declaration except for its affinity, which quietly turns
 * text into numbers, so each name is chosen to keep values exact and to read back as the type that it came from.
 */
final class SqliteTypes {
    static final String SYSTEM = "sqlite";

    private static final Pattern PLAIN = Pattern.compile(
            "(?i)(?!.*\\b(primary|unique|not|null|check|default|collate|references|constraint|generated|as|deferrable)\\b)"
                    + "[\\w ]*(\\([\\d ,]+\\))?");
    private static final Pattern LIMITS = Pattern.compile("\\( *(\\d{1,8}) *(?:, *(\\d{1,4}) *)?\\)");

    /** What a column does to the values put in it. */
    enum Affinity {
        /** Text that looks like a number becomes one. */
        NUMERIC,
        /** As numeric, and whole numbers become doubles. */
        REAL,
        /** Numbers become text. */
        TEXT,
        /** Nothing. */
        NONE;

        static Affinity of(String declaration) {
            String name = declaration.toUpperCase(Locale.ROOT);
            if (name.contains("INT")) {
                return NUMERIC;
            }
            if (name.contains("CHAR") || name.contains("CLOB") || name.contains("TEXT")) {
                return TEXT;
            }
            if (name.isEmpty() || name.contains("BLOB")) {
                return NONE;
            }
            return name.contains("REAL") || name.contains("FLOA") || name.contains("DOUB") ? REAL : NUMERIC;
        }
    }

    private SqliteTypes() {}

    /** The declaration of a new column. */
    static String declare(Column column) {
        NativeType own = column.nativeType();
        if (own != null && own.system().equals(SYSTEM)) {
            // A declaration may be any quoted text, and must not become more than a type here.
            return PLAIN.matcher(own.declaration()).matches() ? own.declaration() : Sql.name(own.declaration());
        }
        DataType type = column.type();
        return switch (type.kind()) {
            case INT16 -> "SMALLINT";
            case INT32 -> "INT4";
            case INT64 -> "INTEGER";
            case FLOAT -> "FLOAT4";
            case DOUBLE -> "REAL";
            case DECIMAL ->
                (fitsDouble(type) ? "NUMERIC" : "DECIMAL TEXT")
                        + (type.scale() == DataType.ANY ? "" : "(" + type.size() + "," + type.scale() + ")");
            case TEXT, NATIVE -> type.size() == DataType.ANY ? "TEXT" : "VARCHAR(" + type.size() + ")";
            case BINARY -> "BLOB";
            case JSON -> "JSON TEXT";
            case BOOLEAN, DATE, TIME, TIMESTAMP, TIMESTAMPTZ, UUID ->
                type.kind().name();
        };
    }

    static boolean fitsDouble(DataType decimal) {
        return decimal.size() != DataType.ANY && decimal.size() <= DataType.DOUBLE_DIGITS;
    }

    /** What a declaration suggests that a column holds. Empty if it suggests nothing. */
    static Optional<DataType> suggestedBy(String declaration) {
        String name = declaration
                .toUpperCase(Locale.ROOT)
                .replaceFirst(" *\\(.*?\\)", "")
                .strip();
        Matcher limits = LIMITS.matcher(declaration);
        int size = limits.find() && Integer.parseInt(limits.group(1)) > 0
                ? Integer.parseInt(limits.group(1))
                : DataType.ANY;
        Kind kind = switch (name) {
            case "BOOLEAN", "BOOL" -> Kind.BOOLEAN;
            case "SMALLINT", "INT2" -> Kind.INT16;
            case "INT4" -> Kind.INT32;
            case "FLOAT4" -> Kind.FLOAT;
            case "NUMERIC", "DECIMAL", "DECIMAL TEXT" -> Kind.DECIMAL;
            case "DATE" -> Kind.DATE;
            case "TIME" -> Kind.TIME;
            case "DATETIME", "TIMESTAMP" -> Kind.TIMESTAMP;
            case "TIMESTAMPTZ", "TIMESTAMP WITH TIME ZONE" -> Kind.TIMESTAMPTZ;
            case "UUID" -> Kind.UUID;
            case "JSON", "JSON TEXT" -> Kind.JSON;
            default ->
                switch (Affinity.of(name)) {
                    case TEXT -> Kind.TEXT;
                    case REAL -> Kind.DOUBLE;
                    case NONE -> name.isEmpty() ? null : Kind.BINARY;
                    case NUMERIC -> name.contains("INT") ? Kind.INT64 : null;
                };
        };
        if (kind == Kind.DECIMAL && size != DataType.ANY) {
            int scale = limits.group(2) == null ? 0 : Integer.parseInt(limits.group(2));
            return Optional.of(DataType.decimal(Math.max(size, scale), scale));
        }
        return Optional.ofNullable(kind).map(known -> known == Kind.TEXT ? DataType.text(size) : DataType.of(known));
    }

    /** What a column can be given without changing it. SQLite enforces no length or range. Empty for anything. */
    static Optional<DataType> capacityOf(String declaration) {
        return suggestedBy(declaration).map(type -> switch (type.kind()) {
            case INT16, INT32 -> DataType.of(Kind.INT64);
            case DECIMAL ->
                DataType.decimal(
                        Affinity.of(declaration) == Affinity.TEXT ? DataType.ANY : DataType.DOUBLE_DIGITS,
                        DataType.ANY);
            default -> DataType.of(type.kind());
        });
    }
}
