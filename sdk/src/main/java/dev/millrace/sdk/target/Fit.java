package dev.millrace.sdk.target;

/** How an existing column stands to one that a source offers, where the target knows more than their types say. */
public enum Fit {
    /** Their types say it all. */
    BY_TYPE,
    /** It is what the target would make for the offered column, such as a small number for a boolean. */
    MADE_FOR_IT,
    /** The offered column's own declaration takes all its values and more, such as an enum with a new label. */
    OUTGROWN
}
