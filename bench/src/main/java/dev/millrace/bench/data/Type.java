package dev.millrace.bench.data;

import java.util.UUID;

/** A column's type, declared for every tool as Millrace would infer it from the CSV file. */
public enum Type {
    INTEGER("bigint", "INTEGER"),
    MONEY("numeric(15,2)", "NUMERIC(15,2)"),
    MEASUREMENT("numeric(15,6)", "NUMERIC(15,6)"),
    BOOLEAN("boolean", "BOOLEAN"),
    DATE("date", "DATE"),
    TIMESTAMP("timestamp without time zone", "TIMESTAMP"),
    UUID("uuid", "UUID"),
    TEXT("text", "TEXT");

    private final String postgres;
    private final String sqlite;

    Type(String postgres, String sqlite) {
        this.postgres = postgres;
        this.sqlite = sqlite;
    }

    public String postgres() {
        return postgres;
    }

    public String mariadb() {
        return switch (this) {
            case INTEGER -> "bigint(20)";
            case MONEY, MEASUREMENT -> postgres.replace("numeric", "decimal");
            case BOOLEAN -> "tinyint(1)";
            case DATE -> "date";
            case TIMESTAMP -> "datetime(6)";
            case UUID -> "char(36) character set ascii";
            case TEXT -> "longtext";
        };
    }

    public String duckDb() {
        return switch (this) {
            case INTEGER -> "BIGINT";
            case TEXT -> "VARCHAR";
            default -> sqlite.replace("NUMERIC", "DECIMAL");
        };
    }

    public String sqlite() {
        return sqlite;
    }
}
