package dev.millrace.sdk.schema;

/** How far a column's type can be trusted. */
public enum Typing {
    /** The catalogue or the user says so. A value that does not fit is rejected. */
    DECLARED,
    /**
     * Guessed from values. A source with such a column can deliver it as any type that it is asked for, and a value that
     * does not fit the guess widens the column.
     */
    INFERRED,
    /** Like {@link #INFERRED} with no value to go by. In a target: the column takes any type. */
    UNKNOWN
}
