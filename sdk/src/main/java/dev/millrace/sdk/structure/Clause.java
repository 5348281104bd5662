package dev.millrace.sdk.structure;

/**
 * A rule that has no translation, and so reaches only a database of the source's own kind.
 *
 * @param name the constraint's, which may be empty, or else the column's
 * @param sql as it stands in a definition, such as {@code CHECK (price > 0)}. Empty if it comes with the column's type.
 */
public record Clause(Form form, String name, String sql) {
    /** What kind of rule it is. */
    public enum Form {
        CHECK("check"),
        EXCLUSION("exclusion constraint"),
        COLLATION("collation"),
        ON_UPDATE("ON UPDATE rule"),
        CASE_BLIND("case-blind comparison"),
        LABELS("list of labels"),
        UNSIGNED("unsigned range"),
        DOMAIN("domain");

        private final String kind;

        Form(String kind) {
            this.kind = kind;
        }

        /** What people call it. */
        public String kind() {
            return kind;
        }
    }

    /** Whether it belongs to the table, rather than to the column that it names. */
    public boolean isConstraint() {
        return form == Form.CHECK || form == Form.EXCLUSION;
    }

    /** Its name for people. */
    public String label() {
        return name.isEmpty() ? sql : name;
    }
}
