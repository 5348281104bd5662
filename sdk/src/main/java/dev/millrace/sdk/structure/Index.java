package dev.millrace.sdk.structure;

import java.util.List;

/**
 * An index, or a key that one enforces.
 *
 * @param name a source may leave it empty
 * @param parts the nearest plain index, or empty if none comes near, as for one on an expression
 * @param sql empty if the parts say it all, and otherwise its definition in the source's own words, which only the same
 *     connector has to understand. A target gets it only if it can use it as it stands.
 */
public record Index(String name, Role role, List<Part> parts, Deferral deferral, String sql) {
    /** What it enforces. */
    public enum Role {
        PLAIN,
        UNIQUE,
        /** Unique, and a constraint where that is not the same thing. */
        UNIQUE_KEY,
        PRIMARY_KEY
    }

    /** One of its columns. */
    public record Part(String column, boolean descending) {}

    /** One that its parts describe in full. */
    public Index(String name, Role role, List<Part> parts) {
        this(name, role, parts, Deferral.NONE, "");
    }

    public boolean isUnique() {
        return role != Role.PLAIN;
    }

    public List<String> columns() {
        return parts.stream().map(Part::column).toList();
    }

    /** What people call it. */
    public String kind() {
        return switch (role) {
            case PLAIN -> "index";
            case UNIQUE, UNIQUE_KEY -> "unique key";
            case PRIMARY_KEY -> "primary key";
        };
    }
}
