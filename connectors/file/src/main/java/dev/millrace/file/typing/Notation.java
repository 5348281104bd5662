package dev.millrace.file.typing;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.text.TextCodec;

/** A way of writing numbers, dates or times. It only respells a value, for a {@link TextCodec} to read. */
public sealed interface Notation permits NumberNotation, AmountNotation, DateNotation, PatternNotation {
    boolean appliesTo(Kind kind);

    /** Puts the value's standard spelling in place of what {@code out} held, or returns false if it is not written so. */
    boolean respell(byte[] text, int from, int to, ByteSink out);

    /** The option that chooses this notation, as a user would type it. */
    String setting();

    /** Whether it must be asked for, because its values leave something to assume. */
    default boolean needsAsking() {
        return false;
    }

    /** Whether a standard spelling, such as {@code 1.234}, may mean something else in it. */
    default boolean contestsStandard() {
        return false;
    }
}
