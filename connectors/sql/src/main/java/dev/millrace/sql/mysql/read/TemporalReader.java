package dev.millrace.sql.mysql.read;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.schema.Typing;
import dev.millrace.sdk.source.SchemaChangedException;
import dev.millrace.sdk.text.Ascii;
import dev.millrace.sdk.text.TextCodec;
import dev.millrace.sql.mysql.catalog.MysqlType;
import dev.millrace.sql.mysql.catalog.Spelling;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads one column of dates or times as any type. MySQL also stores dates that no calendar has, and times of up to 838
 * hours either side of zero, which only text can hold. Each method adds a value and returns null, or adds nothing and
 * says what is wrong. For one thread.
 */
public final class TemporalReader {
    private static final long SECOND = 1_000_000;
    private static final long DAY = 86_400 * SECOND;

    private final String place;
    private final Column wanted;
    private final DataType stored;
    private final boolean direct;
    private final ZeroDates zeroDates;
    private final Listener listener;
    private final TextCodec codec;
    private final ByteSink text = new ByteSink(32);

    /** Hears of values that a column's type does not hold. */
    public interface Listener {
        /** The column's type was a guess, and the table must be read again. */
        void outgrown();

        void notice(String message);
    }

    public TemporalReader(TableName table, Column wanted, DataType stored, ZeroDates zeroDates, Listener listener) {
        place = "column " + wanted.name() + " of " + table;
        this.wanted = wanted;
        this.stored = stored;
        this.zeroDates = zeroDates;
        this.listener = listener;
        direct = wanted.type().kind() == stored.kind() && wanted.type().holds(stored);
        codec = TextCodec.of(wanted.type());
    }

    /** A condition for a value that needs its column to be text, if any can. */
    public static Optional<String> needsText(Column column, ZeroDates zeroDates) {
        MysqlType type = MysqlType.of(column).orElseThrow();
        String name = Spelling.name(column.name());
        if (type.is("time")) {
            return Optional.of(name + " NOT BETWEEN TIME '00:00:00' AND TIME '24:00:00'");
        }
        return type.isTemporal() && zeroDates == ZeroDates.TEXT
                ? Optional.of(
                        "%1$s IS NOT NULL AND NOT ifnull(year(%1$s) * month(%1$s) * day(%1$s) > 0 AND day(%1$s) <= day(last_day(%1$s)), 0)"
                                .formatted(name))
                : Optional.empty();
    }

    /** The text of the value that was last refused. */
    byte[] lastText() {
        return text.toArray();
    }

    /** Reads a length, and as much as that covers of: year, month, day, hour, minute, second and microseconds. */
    @Nullable
    String readDate(byte[] packet, int at, Vector out) {
        int length = packet[at];
        int year = length == 0 ? 0 : (packet[at + 1] & 0xFF) | (packet[at + 2] & 0xFF) << Byte.SIZE;
        int month = length == 0 ? 0 : packet[at + 3];
        int day = length == 0 ? 0 : packet[at + 4];
        return readDate(year, month, day, length > 4 ? clock(packet, at + 5, length > 7) : 0, out);
    }

    /** Reads a day, and the microseconds since its start. */
    public @Nullable String readDate(int year, int month, int day, long clock, Vector out) {
        boolean real =
                year > 0 && month > 0 && day > 0 && day <= Month.of(month).length(Year.isLeap(year));
        if (real && direct) {
            long days = LocalDate.of(year, month, day).toEpochDay();
            out.addLong(stored.kind() == Kind.DATE ? days : days * DAY + clock);
            return null;
        }
        spellDate(year, month, day, clock);
        return real || isText() ? parse(out) : unreal((year | month | day | clock) == 0, out);
    }

    /** Reads microseconds since 1970, with 0 for the zero date. */
    public @Nullable String readInstant(long micros, Vector out) {
        if (micros != 0 && direct) {
            out.addLong(micros);
            return null;
        }
        if (micros == 0) {
            spellDate(0, 0, 0, 0);
            return isText() ? parse(out) : unreal(true, out);
        }
        LocalDate day = LocalDate.ofEpochDay(micros / DAY);
        spellDate(day.getYear(), day.getMonthValue(), day.getDayOfMonth(), micros % DAY);
        // Another MySQL takes it in a session that is in UTC.
        if (wanted.type().kind() != Kind.NATIVE) {
            text.put("+00:00");
        }
        return parse(out);
    }

    /** Reads a length, and as much as that covers of: sign, days, hour, minute, second and microseconds. */
    @Nullable
    String readTime(byte[] packet, int at, Vector out) {
        int length = packet[at];
        boolean negative = length > 0 && packet[at + 1] != 0;
        long micros = length == 0 ? 0 : packet[at + 2] * DAY + clock(packet, at + 6, length > 8);
        return readTime(negative, micros, out);
    }

    /** Reads a sign and microseconds. */
    public @Nullable String readTime(boolean negative, long micros, Vector out) {
        boolean ofADay = !negative && micros <= DAY;
        if (ofADay && direct) {
            out.addLong(micros);
            return null;
        }
        text.resize(0);
        text.put(negative ? "-" : "");
        spellClock(micros);
        return ofADay || isText() ? parse(out) : misfit("is not a time of day; --type COLUMN=text keeps it");
    }

    private boolean isText() {
        return wanted.type().kind() == Kind.TEXT || wanted.type().kind() == Kind.NATIVE;
    }

    private @Nullable String unreal(boolean zero, Vector out) {
        if (zero && zeroDates == ZeroDates.NULL) {
            listener.notice("Zero dates in " + place + " become NULL.");
            out.addNull();
            return null;
        }
        String problem = "is no day of the calendar; --from zero-dates=text keeps it"
                + (zero ? ", and zero-dates=null loads NULL, unless the table is there with NOT NULL" : "");
        return zeroDates == ZeroDates.TEXT ? misfit("is no day of the calendar") : problem;
    }

    private String misfit(String problem) {
        if (wanted.typing() != Typing.DECLARED) {
            listener.outgrown();
            throw new SchemaChangedException("In " + place + ", " + text + " " + problem.replaceFirst(";.*", "") + ".");
        }
        return problem;
    }

    private @Nullable String parse(Vector out) {
        String problem = codec.parse(text.array(), 0, text.size(), out);
        return problem == null ? null : misfit(problem);
    }

    private static long clock(byte[] packet, int at, boolean fraction) {
        long micros =
                fraction ? (packet[at + 3] & 0xFF) | (packet[at + 4] & 0xFF) << 8 | (packet[at + 5] & 0xFF) << 16 : 0;
        return (packet[at] * 3600L + packet[at + 1] * 60L + packet[at + 2]) * SECOND + micros;
    }

    private void spellDate(int year, int month, int day, long clock) {
        text.resize(0);
        Ascii.putDigits(year, 4, text);
        putPart('-', month);
        putPart('-', day);
        if (stored.kind() != Kind.DATE) {
            text.put(' ');
            spellClock(clock);
        }
    }

    private void spellClock(long micros) {
        long seconds = micros / SECOND;
        Ascii.putDigits(seconds / 3600, 2, text);
        putPart(':', seconds / 60 % 60);
        putPart(':', seconds % 60);
        if (micros % SECOND != 0) {
            text.put('.');
            Ascii.putDigits(micros % SECOND, 6, text);
            while (text.array()[text.size() - 1] == '0') {
                text.resize(text.size() - 1);
            }
        }
    }

    private void putPart(char separator, long value) {
        text.put(separator);
        Ascii.putDigits(value, 2, text);
    }
}
