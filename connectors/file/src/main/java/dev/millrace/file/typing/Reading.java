package dev.millrace.file.typing;

import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.Typing;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a column's values are best understood.
 *
 * @param notation how they are written, or null for the standard spelling
 * @param rivals if the column is text only because its values leave the notation open, the ones that would fit
 * @param pointInDoubt whether {@code 1.234} might mean 1234 here
 * @param guesses every type that would do
 * @param strings whether the values are strings to their own format
 * @param ofMost if the column is text only for some values that are neither numbers nor dates, the notation of the others
 */
public record Reading(
        DataType type,
        Typing typing,
        @Nullable Notation notation,
        List<Notation> rivals,
        boolean pointInDoubt,
        int guesses,
        boolean strings,
        @Nullable Notation ofMost) {
    public static Reading of(DataType type, Typing typing) {
        return new Reading(type, typing, null, List.of(), false, 0, false, null);
    }

    static Reading guessed(int guesses, @Nullable Notation notation, boolean pointInDoubt, boolean strings) {
        return new Reading(
                Guesses.best(guesses), Typing.INFERRED, notation, List.of(), pointInDoubt, guesses, strings, null);
    }

    static Reading unsettled(List<Notation> rivals, boolean pointInDoubt) {
        return new Reading(DataType.TEXT, Typing.UNKNOWN, null, rivals, pointInDoubt, 0, false, null);
    }

    Reading in(Notation chosen) {
        return new Reading(type, typing, chosen, rivals, pointInDoubt, guesses, strings, null);
    }

    /** The same values among others that make the column text. */
    Reading amongText(boolean markInDoubt) {
        boolean doubt = pointInDoubt || markInDoubt;
        return new Reading(
                DataType.TEXT, Typing.INFERRED, null, List.of(), doubt && notation == null, 0, strings, notation);
    }

    /** The notation that was found for values of one kind. */
    public @Nullable Notation foundFor(Kind kind) {
        Notation found = notation == null ? ofMost : notation;
        return found != null && found.appliesTo(kind) ? found : null;
    }

    /** Whether the column had no value to go by. */
    public boolean isBlank() {
        return typing == Typing.UNKNOWN && rivals.isEmpty();
    }

    /** A type for this column and the same one in another file, each of which keeps its own notation. */
    public Reading with(Reading other) {
        if (isBlank() || other.isBlank()) {
            return isBlank() ? other : this;
        }
        if (typing == Typing.UNKNOWN || other.typing == Typing.UNKNOWN) {
            return typing == Typing.UNKNOWN ? this : other;
        }
        if (guesses != 0 && other.guesses != 0) {
            return guessed(guesses & other.guesses, notation, false, strings || other.strings);
        }
        boolean json = (type.kind() == Kind.JSON || other.type.kind() == Kind.JSON)
                && typing == other.typing
                && typing != Typing.DECLARED;
        boolean declared = typing == Typing.DECLARED || other.typing == Typing.DECLARED;
        return of(
                json ? DataType.of(Kind.JSON) : type.widen(other.type),
                declared && typing == other.typing ? Typing.DECLARED : Typing.INFERRED);
    }

    /** The type, or for a decimal of any length a bounded one that fits the values, if there is one. */
    public DataType boundedType() {
        int others = guesses & (guesses - 1);
        return type.equals(DataType.of(Kind.DECIMAL)) && others != 0 ? Guesses.best(others) : type;
    }
}
