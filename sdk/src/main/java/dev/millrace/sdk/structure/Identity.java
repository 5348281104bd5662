package dev.millrace.sdk.structure;

import java.math.BigInteger;

/**
 * How a column numbers itself.
 *
 * @param sequence its counter's name. A source may leave it empty.
 * @param next the counter's next value. A target moves on from there if a row has that value or a later one.
 */
public record Identity(Form form, String sequence, BigInteger next, long step) {
    /** When the database picks the number, and how. */
    public enum Form {
        /** From a counter, and an INSERT may not give one. */
        ALWAYS,
        /** From a counter, unless an INSERT gives one. */
        BY_DEFAULT,
        /** One past the highest row, unless an INSERT gives one. */
        AFTER_HIGHEST
    }
}
