package dev.millrace.sdk.schema;

/**
 * A table's name, spelled exactly and never quoted.
 *
 * @param schema empty where there are no schemas
 */
public record TableName(String schema, String name) {
    /** What the names of Millrace's own tables, columns and files start with. */
    public static final String RESERVED_PREFIX = "_millrace_";

    public static TableName of(String name) {
        return new TableName("", name);
    }

    /** The name for people, who leave out the schema {@code public}. */
    @Override
    public String toString() {
        return schema.isEmpty() || schema.equals("public") ? name : schema + "." + name;
    }
}
