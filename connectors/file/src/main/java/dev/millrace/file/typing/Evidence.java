package dev.millrace.file.typing;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.parser.Form;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.Typing;
import dev.millrace.sdk.text.Ascii;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The types and notations that every value seen so far in one column fits. For one thread at a time. */
public final class Evidence {
    private static final int SCRATCH_ROWS = 64;
    private static final int TOLERATED_MISFITS = 16;
    private static final int DATE_LENGTH = "2026-01-31".length();

    private final Conventions conventions;
    private final List<Notation> notations;
    private final int[] fitting;
    private final boolean[] respelled;
    private final ByteSink spelling = new ByteSink(0);
    private Vector scratch = newScratch();
    private int fittingPlainly = Guesses.ALL;
    private int fittingAny = Guesses.ALL;
    private boolean seen;
    private boolean strings;
    private boolean nested;
    private boolean clocks;
    private boolean decimalCommas;
    private long fitters;
    private long misfits;

    public Evidence(Conventions conventions) {
        this.conventions = conventions;
        notations = conventions.notations();
        fitting = new int[notations.size()];
        respelled = new boolean[notations.size()];
        for (int index = 0; index < fitting.length; index++) {
            fitting[index] = Guesses.of(notations.get(index)::appliesTo);
        }
        Notation numbers = conventions.chosenFor(Kind.DECIMAL);
        if (conventions.own() != null) {
            fittingPlainly = 0;
        } else if (numbers != null) {
            fittingPlainly &= ~Guesses.of(numbers::appliesTo);
        }
    }

    private static Vector newScratch() {
        return new Vector(DataType.TEXT, SCRATCH_ROWS, 0);
    }

    /** Whether the column is text, whatever plain values follow. */
    public boolean isText() {
        return (fittingAny == 0 || misfits > 0) && conventions.own() == null;
    }

    /** Whether no plain value could tell more. A column that is given a type needs the notation of the values that have one. */
    public boolean isSettled() {
        return isText() && misfits > TOLERATED_MISFITS + fitters;
    }

    /** Takes a value that is not NULL into account. */
    public void observe(Form form, byte[] text, int from, int to) {
        seen = true;
        nested |= form == Form.JSON;
        strings |= form == Form.STRING;
        if (form == Form.LITERAL) {
            if (Literals.isNonFinite(text, from, to)) {
                restrict(Guesses.UNBOUNDED);
                return;
            }
            byte[] plain = Literals.plain(text, from, to);
            int fit = plain.length == 0 ? 0 : narrow(fittingAny | Guesses.DATE, plain, 0, plain.length);
            // A spreadsheet's date is a timestamp at midnight.
            restrict((fit & Guesses.DATE) == 0 ? fit : fit | Guesses.TIMESTAMP);
            return;
        }
        Notation own = conventions.own();
        if (own != null) {
            clocks |= own.respell(text, from, to, spelling) && spelling.size() > DATE_LENGTH;
        } else if (form != Form.PLAIN && form != Form.QUOTED) {
            restrict(form == Form.STRING ? Guesses.IN_STRINGS : 0);
        }
        int plain = from == to ? 0 : narrow(fittingAny, text, from, to);
        if (plain == 0 && own == null && !fitsAlone(text, from, to)) {
            misfits++;
            return;
        }
        fitters++;
        fittingPlainly &= plain;
        fittingAny = fittingPlainly;
        for (int index = 0; index < fitting.length; index++) {
            if (fitting[index] != 0) {
                fittingAny |= reconsider(index, plain, text, from, to);
            }
        }
    }

    /** Whether a value could be a number, a date or the like, whatever the others are. */
    private boolean fitsAlone(byte[] text, int from, int to) {
        if (from == to) {
            return false;
        }
        // In a column that is regional throughout, the notation that still fits comes first.
        for (int pass = 0; pass < 2; pass++) {
            for (int index = 0; index < fitting.length; index++) {
                Notation notation = notations.get(index);
                if ((fitting[index] != 0) == (pass == 0)
                        && notation.respell(text, from, to, spelling)
                        && narrow(
                                        pass == 0 ? fitting[index] | Guesses.UNBOUNDED | Guesses.DATE : Guesses.ALL,
                                        spelling.array(),
                                        0,
                                        spelling.size())
                                != 0) {
                    decimalCommas |= notation == NumberNotation.DECIMAL_COMMA
                            && Ascii.find(text, from, to, ',', ',') < to
                            && !NumberNotation.DECIMAL_POINT.respell(text, from, to, spelling);
                    return true;
                }
            }
        }
        return narrow(Guesses.ALL, text, from, to) != 0;
    }

    private int reconsider(int index, int plain, byte[] text, int from, int to) {
        Notation notation = notations.get(index);
        // A notation also takes the standard spelling, unless it has a meaning of its own for it.
        int shared = fitting[index] & plain;
        if (shared != 0 && (!notation.contestsStandard() || (shared & Guesses.WHOLE) != 0)) {
            fitting[index] = shared;
        } else if (notation.respell(text, from, to, spelling)) {
            fitting[index] = narrow(fitting[index], spelling.array(), 0, spelling.size());
            respelled[index] |= !Arrays.equals(text, from, to, spelling.array(), 0, spelling.size());
        } else {
            fitting[index] = 0;
        }
        return fitting[index];
    }

    private void restrict(int guesses) {
        fittingPlainly &= guesses;
        fittingAny &= guesses;
        for (int index = 0; index < fitting.length; index++) {
            fitting[index] &= guesses;
        }
    }

    private int narrow(int guesses, byte[] text, int from, int to) {
        int kept = guesses;
        for (int left = guesses; left != 0; left &= left - 1) {
            if (scratch.size() == SCRATCH_ROWS) {
                scratch = newScratch();
            }
            if (!Guesses.first(left).read(text, from, to, scratch)) {
                kept ^= Integer.lowestOneBit(left);
            }
        }
        return kept;
    }

    /** Takes in what was seen of the same column elsewhere. */
    public void add(Evidence other) {
        seen |= other.seen;
        strings |= other.strings;
        nested |= other.nested;
        clocks |= other.clocks;
        decimalCommas |= other.decimalCommas;
        fitters += other.fitters;
        misfits += other.misfits;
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
            Notation own = column.conventions.own();
            readings.add(own != null ? column.readingIn(own) : column.reading(anyComma || (commaLikely && !anyPoint)));
        }
        return readings;
    }

    private boolean proves(Notation notation, Notation rival) {
        return misfits == 0 && fits(notation) && !fits(rival);
    }

    private boolean fits(Notation notation) {
        return notations.contains(notation) && fitting[notations.indexOf(notation)] != 0;
    }

    /** The user has said what the values are, so any that do not fit are to be rejected rather than make it text. */
    private Reading readingIn(Notation own) {
        if (seen && fits(own) && !(own instanceof PatternNotation)) {
            return Reading.guessed(fitting[notations.indexOf(own)], own, false, false);
        }
        Kind kind = own instanceof PatternNotation pattern
                ? pattern.kind()
                : own.appliesTo(Kind.DECIMAL) ? Kind.DECIMAL : clocks ? Kind.TIMESTAMP : Kind.DATE;
        return Reading.of(DataType.of(kind), Typing.DECLARED).in(own);
    }

    private Reading reading(boolean commaLikely) {
        if (nested) {
            return Reading.of(DataType.of(Kind.JSON), Typing.INFERRED);
        }
        Reading ofFitters = readingOfFitters(commaLikely);
        return misfits > 0 || fittingAny == 0 ? ofFitters.amongText(decimalCommas) : ofFitters;
    }

    private Reading readingOfFitters(boolean commaLikely) {
        boolean provesPoint = fits(NumberNotation.DECIMAL_POINT) && !fits(NumberNotation.DECIMAL_COMMA);
        boolean pointInDoubt = conventions.markInDoubt()
                || (commaLikely
                        && conventions.chosenFor(Kind.DECIMAL) == null
                        && !conventions.standard()
                        && !provesPoint);
        if (!seen) {
            return Reading.unsettled(List.of(), pointInDoubt);
        }
        List<Notation> rivals = new ArrayList<>();
        for (int index = 0; index < fitting.length; index++) {
            if (fitting[index] != 0 && (respelled[index] || fittingPlainly == 0)) {
                rivals.add(notations.get(index));
            }
        }
        if (fittingPlainly != 0 && rivals.stream().noneMatch(conventions::isChosen)) {
            if (!pointInDoubt || rivals.isEmpty()) {
                return Reading.guessed(fittingPlainly, null, pointInDoubt, strings);
            }
            rivals.add(0, NumberNotation.DECIMAL_POINT);
        }
        if (rivals.size() == 1 && (!rivals.get(0).needsAsking() || conventions.isChosen(rivals.get(0)))) {
            return Reading.guessed(fitting[notations.indexOf(rivals.get(0))], rivals.get(0), false, strings);
        }
        // Values that are text only for want of an option are no reason to turn a typed column into text.
        return rivals.isEmpty()
                ? Reading.guessed(0, null, pointInDoubt, strings)
                : Reading.unsettled(rivals, pointInDoubt);
    }
}
