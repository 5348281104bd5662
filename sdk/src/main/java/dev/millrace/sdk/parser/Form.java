package dev.millrace.sdk.parser;

import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.text.TextCodec;

/** What a format's own syntax says about a value's text. It decides what a column without a declared type can be. */
public enum Form {
    /** Nothing, as in CSV. It may be of any type, in any regional notation. It is NULL if empty or a word for NULL. */
    PLAIN,
    /** Like {@link #PLAIN}, but in a text column it is never NULL. */
    QUOTED,
    /** Text, or else a date, time or UUID, as a string in JSON is. */
    STRING,
    /** Text, whatever it looks like. */
    TEXT,
    /** A number, boolean, date or time in the standard spelling of {@link TextCodec}. */
    LITERAL,
    /** A valid JSON object or array. */
    JSON;

    /** The form of a typed value's standard text. */
    public static Form of(Kind kind) {
        return kind == Kind.TEXT ? TEXT : kind == Kind.JSON ? JSON : LITERAL;
    }
}
