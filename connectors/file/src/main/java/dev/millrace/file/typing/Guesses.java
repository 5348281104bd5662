package dev.millrace.file.typing;

import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** The types that a column may be guessed to have, in order of preference. A set of them is a mask with a bit for each. */
final class Guesses {
    /** The most digits that a decimal has in Parquet and in most databases. */
    static final int BOUNDED_DIGITS = 38;

    private static final List<Guess> LIST = list();

    static final int ALL = (1 << LIST.size()) - 1;
    static final int WHOLE = of(kind -> kind == Kind.INT64);
    static final int DATE = of(kind -> kind == Kind.DATE);
    static final int TIMESTAMP = of(kind -> kind == Kind.TIMESTAMP);
    static final int UNBOUNDED = 1 << LIST.stream().map(Guess::type).toList().indexOf(DataType.of(Kind.DECIMAL));
    /** What a string may hold, in a format that has numbers and booleans of its own. */
    static final int IN_STRINGS = of(Guesses::fitsString);

    private Guesses() {}

    private static List<Guess> list() {
        List<Guess> guesses = new ArrayList<>();
        for (Kind kind :
                List.of(Kind.INT64, Kind.BOOLEAN, Kind.DATE, Kind.TIME, Kind.TIMESTAMP, Kind.TIMESTAMPTZ, Kind.UUID)) {
            guesses.add(new Guess(DataType.of(kind)));
        }
        for (int scale = 1; scale <= DataType.DOUBLE_DIGITS; scale++) {
            guesses.add(new Guess(DataType.decimal(DataType.DOUBLE_DIGITS, scale)));
        }
        guesses.add(new Guess(DataType.decimal(DataType.DOUBLE_DIGITS, DataType.ANY)));
        guesses.add(new Guess(DataType.of(Kind.DECIMAL)));
        // Only for a target that has no unbounded decimals.
        for (int scale : new int[] {0, 9, 18, 27}) {
            guesses.add(new Guess(DataType.decimal(BOUNDED_DIGITS, scale)));
        }
        return List.copyOf(guesses);
    }

    static boolean fitsString(Kind kind) {
        return kind == Kind.DATE || kind.hasClock() || kind == Kind.UUID;
    }

    static int of(Predicate<Kind> kinds) {
        int mask = 0;
        for (int index = 0; index < LIST.size(); index++) {
            mask |= kinds.test(LIST.get(index).type().kind()) ? 1 << index : 0;
        }
        return mask;
    }

    /** The preferred one of a set that is not empty. */
    static Guess first(int guesses) {
        return LIST.get(Integer.numberOfTrailingZeros(guesses));
    }

    static DataType best(int guesses) {
        return guesses == 0 ? DataType.TEXT : first(guesses).type();
    }
}
