package dev.millrace.file.typing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.internal.values.JsonText;
import dev.millrace.sdk.parser.Form;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.Typing;
import dev.millrace.sdk.text.Ascii;
import dev.millrace.sdk.text.TextCodec;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads one column's text as the type that was asked for. For one thread at a time. */
public final class ValueReader {
    private static final DataType WALL_CLOCK = DataType.of(Kind.TIMESTAMP);

    private final Column column;
    private final Reading reading;
    private final Conventions conventions;
    private final TextCodec codec;
    private final @Nullable Guess guess;
    private final @Nullable Notation notation;
    private final boolean pointInDoubt;
    private final boolean standard;
    private final Kind kind;
    private final ByteSink spelling = new ByteSink(0);

    public ValueReader(Column column, Reading reading, Conventions conventions) {
        this.column = column;
        this.reading = reading;
        this.conventions = conventions;
        kind = column.type().kind();
        codec = TextCodec.of(column.type());
        guess = column.typing() == Typing.DECLARED || kind == Kind.TEXT ? null : new Guess(column.type());
        Notation found = reading.foundFor(kind);
        boolean plainDates =
                found == null && DateNotation.DAY_FIRST.appliesTo(reading.type().kind());
        notation = found != null && found.appliesTo(kind)
                ? found
                : plainDates && conventions.own() == null ? null : conventions.chosenFor(kind);
        pointInDoubt =
                (reading.pointInDoubt() || conventions.markInDoubt()) && NumberNotation.DECIMAL_COMMA.appliesTo(kind);

        standard = notation == null && !pointInDoubt;
    }

    /**
     * Adds a value that is not NULL to {@code out}.
     *
     * @return null, or else what is wrong, as the end of a sentence; then nothing was added
     */
    public @Nullable String read(Form form, byte[] text, int from, int to, Vector out) {
        if (kind == Kind.JSON && form != Form.JSON && isFromJson(form, text, from, to)) {
            spelling.resize(0);
            JsonText.quote(text, from, to, spelling);
            return codec.parse(spelling.array(), 0, spelling.size(), out);
        }
        if (form == Form.JSON
                && column.typing() != Typing.DECLARED
                && reading.type().kind() != Kind.JSON) {
            return "is nested";
        }
        if (form == Form.LITERAL && !(notation instanceof PatternNotation)) {
            if (column.type().equals(DataType.of(Kind.DECIMAL)) && Literals.isNonFinite(text, from, to)) {
                return codec.parse(text, from, to, out);
            }
            byte[] plain = guess == null ? Arrays.copyOfRange(text, from, to) : Literals.plain(text, from, to);
            return kind == Kind.TIMESTAMP
                    ? codec.parse(plain, 0, plain.length, out)
                    : plain.length == 0 ? "is empty" : parse(plain, 0, plain.length, out);
        }
        if (guess != null && kind != Kind.JSON && (from == to || (conventions.own() == null && saysText(form, kind)))) {
            return "is in quotes, and so is text";
        }
        return read(text, from, to, out);
    }

    /** Whether a value is a string in a JSON document, rather than the text of a document. */
    private boolean isFromJson(Form form, byte[] text, int from, int to) {
        boolean mixed = reading.type().kind() == Kind.JSON && reading.typing() == Typing.INFERRED;
        return form == Form.LITERAL ? !Literals.isJson(text, from, to) : (form == Form.STRING || mixed);
    }

    private static boolean saysText(Form form, Kind kind) {
        return form == Form.TEXT || (form == Form.STRING && !Guesses.fitsString(kind));
    }

    /** Whether {@link #readStandard} is worth trying on values of this form. */
    public boolean takesStandard(Form form) {
        if (form == Form.JSON || kind == Kind.JSON) {
            return form == Form.JSON && reading.type().kind() == Kind.JSON && standard;
        }
        return standard && (guess == null || !saysText(form, kind));
    }

    /** The shortcut for a value in the standard spelling, which must not be empty. It adds the value, or returns false. */
    public boolean readStandard(byte[] text, int from, int to, Vector out) {
        // The JIT inlines a call only where it meets one or two classes, so each codec has a call of its own.
        boolean plain = switch (kind) {
            case INT16, INT32, INT64 -> codec.parsePlain(text, from, to, out);
            case DECIMAL -> codec.parsePlain(text, from, to, out);
            case DATE, TIMESTAMP, TIMESTAMPTZ -> codec.parsePlain(text, from, to, out);
            case TEXT, JSON -> codec.parsePlain(text, from, to, out);
            default -> codec.parsePlain(text, from, to, out);
        };
        return plain || readGeneral(text, from, to, out);
    }

    private boolean readGeneral(byte[] text, int from, int to, Vector out) {
        return ((guess == null || guess.allows(text, from, to)) && codec.parse(text, from, to, out) == null);
    }

    private @Nullable String read(byte[] text, int from, int to, Vector out) {

        if (notation != null && notation.respell(text, from, to, spelling)) {
            return parse(spelling.array(), 0, spelling.size(), out);
        }
        if (notation != null && isContested(notation, text, from, to)) {
            return "does not follow " + notation.setting() + advice(text, from, to);
        }
        if (pointInDoubt
                && NumberNotation.DECIMAL_COMMA.respell(text, from, to, spelling)
                && spelling.size() < to - from) {
            return "may or may not have a decimal point; say which with --from decimal=. or --from decimal=,";
        }
        String problem = parse(text, from, to, out);
        return problem == null ? null : problem + advice(text, from, to);
    }

    /** Whether the standard spelling must not stand in for a notation that failed, because other values are read against it. */
    private boolean isContested(Notation failed, byte[] text, int from, int to) {
        return failed instanceof PatternNotation
                ? failed.equals(reading.notation()) || failed.equals(conventions.own())
                : failed.contestsStandard() && Ascii.find(text, from, to, '.', '.') < to;
    }

    /** The notation that values are read in, or null for the standard one. */
    public @Nullable Notation notation() {
        return notation;
    }

    public boolean isPointInDoubt() {
        return pointInDoubt && notation == null;
    }

    /** Whether a value that could not be read is in some other notation. */
    public boolean fitsAnotherNotation(byte[] text, int from, int to) {
        return !advice(text, from, to).isEmpty();
    }

    private @Nullable String parse(byte[] text, int from, int to, Vector out) {
        // A column that is wider than this file needs, such as one made for an earlier file, takes what the file has.
        if (guess != null && !guess.allows(text, from, to) && !fitsOwnReading(text, from, to)) {
            return "does not fit the guessed type " + column.type();
        }
        String problem = codec.parse(text, from, to, out);
        if (problem != null && column.type().kind() == Kind.TIMESTAMPTZ) {
            Vector wallClock = new Vector(WALL_CLOCK, 1, 0);
            if (TextCodec.of(WALL_CLOCK).parse(text, from, to, wallClock) == null) {
                return parseInZone(wallClock, out);
            }
        }
        return problem;
    }

    private boolean fitsOwnReading(byte[] text, int from, int to) {
        return column.type().holds(reading.type()) && new Guess(reading.type()).allows(text, from, to);
    }

    private @Nullable String parseInZone(Vector wallClock, Vector out) {
        ZoneId zone = conventions.zone();
        if (zone == null) {
            return "has no time zone, and the column needs one; name it, as in --from timezone=Europe/Berlin";
        }
        long seconds = Math.floorDiv(wallClock.getLong(0), 1_000_000);
        List<ZoneOffset> offsets =
                zone.getRules().getValidOffsets(LocalDateTime.ofEpochSecond(seconds, 0, ZoneOffset.UTC));
        if (offsets.size() != 1) {
            return (offsets.isEmpty() ? "never happens in " : "happens twice in ") + zone + ", as the clocks change";
        }
        String local = requireNonNull(TextCodec.text(wallClock, 0));
        int era = local.endsWith(" BC") ? local.length() - " BC".length() : local.length();
        byte[] zoned = (local.substring(0, era) + offsets.get(0).getId() + local.substring(era)).getBytes(UTF_8);
        return codec.parse(zoned, 0, zoned.length, out);
    }

    /** Names the options under which the value could be read. */
    private String advice(byte[] text, int from, int to) {
        List<String> settings = new ArrayList<>();
        for (Notation other : Conventions.NONE.notations()) {
            if (other.appliesTo(column.type().kind())
                    && other.respell(text, from, to, spelling)
                    && codec.parse(spelling.array(), 0, spelling.size(), new Vector(column.type(), 1, 0)) == null) {
                settings.add("--from " + other.setting());
            }
        }
        return settings.isEmpty() ? "" : "; " + String.join(" or ", settings) + " would read it";
    }
}
