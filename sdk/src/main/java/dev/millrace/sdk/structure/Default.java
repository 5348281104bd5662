package dev.millrace.sdk.structure;

import dev.millrace.sdk.text.TextCodec;

/**
 * What a column gets when an INSERT leaves it out.
 *
 * @param literal the text of a {@link Form#LITERAL}, as {@link TextCodec} reads it for the column's type
 * @param sql the source's own spelling, or empty. A target gets it only if it can use it as it stands.
 */
public record Default(Form form, String literal, String sql) {
    /** The defaults that every database can say, and the rest. */
    public enum Form {
        LITERAL,
        CURRENT_DATE,
        CURRENT_TIME,
        CURRENT_TIMESTAMP,
        /** The clock in UTC, whatever the zone of the session. */
        UTC_DATE,
        UTC_TIME,
        UTC_TIMESTAMP,
        RANDOM_UUID,
        EXPRESSION
    }
}
