package dev.millrace.file.typing;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.Typing;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The types and notations that every value seen so far in one column fits. For one thread at a time. */
public final class Evidence {
    // In order of preference. A set of them is a mask with one bit for each.
    private static final List<Guess> GUESSES = guesses();
    private static final int WHOLE = 1; // The first guess, int64.
    private static final int SCRATCH_ROWS = 64;

    private final Conventions conventions;
    private final List<Notation> notations;
    private final int comma;
    private final int[] fitting;
    private final boolean[] respelled;
    private final ByteSink spelling = new ByteSink(0);
    private Vector scratch = newScratch();
    private int fittingPlainly = (1 << GUESSES.size()) - 1;
    private int fittingAny = fittingPlainly;
    private boolean seen;

    public Evidence(Conventions conventions) {
        this.conventions = conventions;
        notations = conventions.notations();
        comma = notations.indexOf(NumberNotation.DECIMAL_COMMA);
        fitting = new int[notations.size()];
        respelled = new boolean[notations.size()];
        for (int index = 0; index < fitting.length; index++) {
            fitting[index] = guessesFor(notations.get(index));
        }
        if (conventions.numbers() != null) {
            fittingPlainly &= ~guessesFor(conventions.numbers());
        }
    }

    private static List<Guess> guesses() {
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
        return List.copyOf(guesses);
    }

    private static int guessesFor(Notation notation) {
        int mask = 0;
        for (int index = 0; index < GUESSES.size(); index++) {
            mask |= notation.appliesTo(GUESSES.get(index).type().kind()) ? 1 << index : 0;
        }
        return mask;
    }

    private static Vector newScratch() {
        return new Vector(DataType.TEXT, SCRATCH_ROWS, 0);
    }

    /** Whether the column is text, whatever values follow. */
    public boolean isText() {
        return fittingAny == 0;
    }

    /** Takes a value that is not NULL into account. */
    public void observe(byte[] text, int from, int to) {
        seen = true;
        int plain = from == to ? 0 : narrow(fittingAny, text, from, to);
        // Every notation also takes the standard spelling, except that a point may separate thousands.
        boolean contested = (plain & WHOLE) == 0 && comma >= 0 && (plain & fitting[comma]) != 0;
        if (plain != fittingAny || plain == 0 || contested) {
            reconsider(plain, plain == 0 || contested, text, from, to);
        }
    }

    private void reconsider(int plain, boolean respell, byte[] text, int from, int to) {
        fittingPlainly &= plain;
        fittingAny = fittingPlainly;
        for (int index = 0; index < fitting.length; index++) {
            if (!respell) {
                fitting[index] &= plain;
            } else if (fitting[index] != 0 && notations.get(index).respell(text, from, to, spelling)) {
                fitting[index] = narrow(fitting[index], spelling.array(), 0, spelling.size());
                respelled[index] |= !Arrays.equals(text, from, to, spelling.array(), 0, spelling.size());
            } else {
                fitting[index] = 0;
            }
            fittingAny |= fitting[index];
        }
    }

    private int narrow(int guesses, byte[] text, int from, int to) {
        int kept = guesses;
        for (int left = guesses; left != 0; left &= left - 1) {
            if (scratch.size() == SCRATCH_ROWS) {
                scratch = newScratch();
            }
            if (!GUESSES.get(Integer.numberOfTrailingZeros(left)).read(text, from, to, scratch)) {
                kept ^= Integer.lowestOneBit(left);
            }
        }
        return kept;
    }

    /** Takes in what was seen of the same column elsewhere. */
    public void add(Evidence other) {
        seen |= other.seen;
        fittingPlainly &= other.fittingPlainly;
        fittingAny = fittingPlainly;
        for (int index = 0; index < fitting.length; index++) {
            fitting[index] &= other.fitting[index];
            respelled[index] |= other.respelled[index];
            fittingAny |= fitting[index];
        }
    }

    /**
     * Decides each of a table's columns.
     *
     * @param commaLikely whether the file has the look of a country that writes decimal commas
     */
    public static List<Reading> readings(List<Evidence> columns, boolean commaLikely) {
        boolean anyComma = false;
        boolean anyPoint = false;
        for (Evidence column : columns) {
            anyComma |= column.proves(NumberNotation.DECIMAL_COMMA, NumberNotation.DECIMAL_POINT);
            anyPoint |= column.proves(NumberNotation.DECIMAL_POINT, NumberNotation.DECIMAL_COMMA);
        }
        List<Reading> readings = new ArrayList<>();
        for (Evidence column : columns) {
            readings.add(column.reading(anyComma || (commaLikely && !anyPoint)));
        }
        return readings;
    }

    private boolean proves(Notation notation, Notation rival) {
        return fits(notation) && !fits(rival);
    }

    private boolean fits(Notation notation) {
        return notations.contains(notation) && fitting[notations.indexOf(notation)] != 0;
    }

    private Reading reading(boolean commaLikely) {
        boolean pointInDoubt = commaLikely
                && conventions.numbers() == null
                && !conventions.standard()
                && !proves(NumberNotation.DECIMAL_POINT, NumberNotation.DECIMAL_COMMA);
        if (!seen) {
            return new Reading(DataType.TEXT, Typing.UNKNOWN, null, List.of(), pointInDoubt);
        }
        List<Notation> rivals = new ArrayList<>();
        for (int index = 0; index < fitting.length; index++) {
            if (fitting[index] != 0 && (respelled[index] || fittingPlainly == 0)) {
                rivals.add(notations.get(index));
            }
        }
        if (fittingPlainly != 0) {
            if (!pointInDoubt || rivals.isEmpty()) {
                return new Reading(best(fittingPlainly), Typing.INFERRED, null, List.of(), pointInDoubt);
            }
            rivals.add(0, NumberNotation.DECIMAL_POINT);
        }
        if (rivals.size() == 1 && (!rivals.get(0).needsAsking() || conventions.isChosen(rivals.get(0)))) {
            Notation notation = rivals.get(0);
            return new Reading(best(fitting[notations.indexOf(notation)]), Typing.INFERRED, notation, List.of(), false);
        }
        // Values that are text only for want of an option are no reason to turn a typed column into text.
        return new Reading(
                DataType.TEXT, rivals.isEmpty() ? Typing.INFERRED : Typing.UNKNOWN, null, rivals, pointInDoubt);
    }

    private static DataType best(int guesses) {
        return GUESSES.get(Integer.numberOfTrailingZeros(guesses)).type();
    }
}
