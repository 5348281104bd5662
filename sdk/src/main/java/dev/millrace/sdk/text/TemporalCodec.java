package dev.millrace.sdk.text;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import org.jspecify.annotations.Nullable;

/**
 * Dates and times in ISO 8601 order: {@code 2026-03-04 05:06:07.89+00:00}, with {@code BC} after years before 1, and
 * {@code infinity}. It also reads a {@code T} for the space, a time without seconds, and any offset. It works on bytes
 * because java.time's parser makes several objects for each value.
 */
final class TemporalCodec implements TextCodec {
    private static final long SECOND = 1_000_000;
    private static final long MINUTE = 60 * SECOND;
    private static final long HOUR = 60 * MINUTE;
    private static final long DAY = 24 * HOUR;
    private static final long MAX_DAYS = Long.MAX_VALUE / DAY - 2;
    private static final long INVALID = Long.MIN_VALUE;
    private static final int[] FRACTION_UNITS = {1_000_000, 100_000, 10_000, 1_000, 100, 10, 1};

    private final Kind kind;
    private final int unit;
    private final String malformed;
    private final String tooPrecise;

    TemporalCodec(DataType type) {
        kind = type.kind();
        unit = type.scale() == DataType.ANY ? 1 : FRACTION_UNITS[type.scale()];
        malformed = switch (kind) {
            case DATE -> "is not a date such as 2026-01-31";
            case TIME -> "is not a time such as 23:59:00";
            default -> "is not a timestamp such as 2026-01-31 23:59:00";
        };
        tooPrecise = "has a finer fraction of a second than " + type + " keeps";
    }

    @Override
    public @Nullable String parse(byte[] text, int from, int to, Vector out) {
        int start = Ascii.skipSpaces(text, from, to);
        int end = Ascii.trimSpaces(text, start, to);
        if (kind == Kind.TIME) {
            return parseClock(text, start, end, 0, out);
        }
        boolean beforeChrist = end - start > 3 && text[end - 1] > '9' && Ascii.spells(text, end - 3, end, " bc");
        end -= beforeChrist ? 3 : 0;
        int yearEnd = Ascii.skipDigits(text, start, end);
        long days = days(text, start, yearEnd, end, beforeChrist);
        if (days == INVALID) {
            return parseInfinity(text, from, to, out);
        }
        int at = yearEnd + 6;
        if (at == end) {
            return add(days, 0, INVALID, out);
        }
        return text[at] == ' ' || text[at] == 'T' ? parseClock(text, at + 1, end, days, out) : malformed;
    }

    private @Nullable String parseInfinity(byte[] text, int from, int to, Vector out) {
        double special = Ascii.nonFinite(text, from, to);
        if (!Double.isInfinite(special)) {
            return malformed;
        }
        out.addLong(special > 0 ? Long.MAX_VALUE : Long.MIN_VALUE);
        return null;
    }

    private static long days(byte[] text, int start, int yearEnd, int end, boolean beforeChrist) {
        int yearDigits = yearEnd - start;
        if (yearDigits < 4 || yearDigits > 7 || end - yearEnd < 6 || text[yearEnd] != '-' || text[yearEnd + 3] != '-') {
            return INVALID;
        }
        int written = 0;
        for (int at = start; at < yearEnd; at++) {
            written = written * 10 + text[at] - '0';
        }
        int year = beforeChrist ? 1 - written : written;
        int month = twoDigits(text, yearEnd + 1, end);
        int day = twoDigits(text, yearEnd + 4, end);
        if (written == 0
                || month < 1
                || month > 12
                || day < 1
                || day > Month.of(month).length(Year.isLeap(year))) {
            return INVALID;
        }
        // Counting years from March puts the leap day last. 719,468 days lie between 0000-03-01 and 1970-01-01.
        long marchYear = month <= 2 ? year - 1 : year;
        long leapDays = (marchYear >> 2) - Math.floorDiv(marchYear, 100) + Math.floorDiv(marchYear, 400);
        return 365 * marchYear + leapDays + (153 * (month + (month <= 2 ? 9 : -3)) + 2) / 5 + day - 1 - 719_468;
    }

    private @Nullable String parseClock(byte[] text, int start, int end, long days, Vector out) {
        int hour = twoDigits(text, start, end);
        int minute = twoDigits(text, start + 3, end);
        int at = start + 5;
        int second = 0;
        long micros = 0;
        if (at < end && text[at] == ':') {
            second = twoDigits(text, at + 1, end);
            at += 3;
            if (at + 1 < end && text[at] == '.' && Ascii.isDigit(text[at + 1])) {
                for (int place = 1; ++at < end && Ascii.isDigit(text[at]); place++) {
                    if (place < FRACTION_UNITS.length) {
                        micros += (long) (text[at] - '0') * FRACTION_UNITS[place];
                    } else if (text[at] != '0') {
                        return tooPrecise;
                    }
                }
            }
        }
        if ((hour | minute | second) < 0 || text[start + 2] != ':' || minute > 59 || second > 59) {
            return malformed;
        }
        micros += hour * HOUR + minute * MINUTE + second * SECOND;
        long offset = at == end ? INVALID : offset(text, Ascii.skipSpaces(text, at, end), end);
        return micros > DAY || (at != end && offset == INVALID) ? malformed : add(days, micros, offset, out);
    }

    private static long offset(byte[] text, int start, int end) {
        if (Ascii.spells(text, start, end, "z") || Ascii.spells(text, start, end, "utc")) {
            return 0;
        }
        if (end - start < 3 || (text[start] != '+' && text[start] != '-')) {
            return INVALID;
        }
        long offset = 0;
        int at = start + 1;
        for (long part = HOUR; at < end; part /= 60, at += 2) {
            at += part < HOUR && text[at] == ':' ? 1 : 0;
            int value = twoDigits(text, at, end);
            if (value < 0 || value > (part == HOUR ? 18 : 59) || part < SECOND) {
                return INVALID;
            }
            offset += value * part;
        }
        return text[start] == '-' ? -offset : offset;
    }

    private @Nullable String add(long days, long micros, long offset, Vector out) {
        if ((offset != INVALID) != (kind == Kind.TIMESTAMPTZ)) {
            return offset == INVALID
                    ? "has no time zone, and the column needs one"
                    : "has a time zone, which the column would lose";
        }
        if (kind == Kind.DATE) {
            if (micros != 0) {
                return "has a time of day, which a date would lose";
            }
            out.addLong(days);
            return null;
        }
        if (unit > 1 && micros % unit != 0) {
            return tooPrecise;
        }
        if (Math.abs(days) > MAX_DAYS) {
            return "is out of range for a timestamp";
        }
        out.addLong(days * DAY + micros - (offset == INVALID ? 0 : offset));
        return null;
    }

    private static int twoDigits(byte[] text, int at, int end) {
        return at + 2 <= end && Ascii.isDigit(text[at]) && Ascii.isDigit(text[at + 1])
                ? (text[at] - '0') * 10 + text[at + 1] - '0'
                : -1;
    }

    @Override
    public void format(Vector values, int row, ByteSink out) {
        long value = values.getLong(row);
        if (kind == Kind.TIME) {
            formatClock(value, out);
            return;
        }
        if (value == Long.MAX_VALUE || value == Long.MIN_VALUE) {
            out.put(value > 0 ? "infinity" : "-infinity");
            return;
        }
        LocalDate date = LocalDate.ofEpochDay(kind == Kind.DATE ? value : Math.floorDiv(value, DAY));
        Ascii.putDigits(date.getYear() > 0 ? date.getYear() : 1 - date.getYear(), 4, out);
        putPart('-', date.getMonthValue(), out);
        putPart('-', date.getDayOfMonth(), out);
        if (kind != Kind.DATE) {
            out.put(' ');
            formatClock(Math.floorMod(value, DAY), out);
        }
        if (kind == Kind.TIMESTAMPTZ) {
            putPart('+', 0, out);
            putPart(':', 0, out);
        }
        if (date.getYear() <= 0) {
            out.put(" BC");
        }
    }

    private static void formatClock(long micros, ByteSink out) {
        Ascii.putDigits(micros / HOUR, 2, out);
        putPart(':', (int) (micros / MINUTE % 60), out);
        putPart(':', (int) (micros / SECOND % 60), out);
        long fraction = micros % SECOND;
        if (fraction != 0) {
            int width = 6;
            for (; fraction % 10 == 0; fraction /= 10) {
                width--;
            }
            out.put('.');
            Ascii.putDigits(fraction, width, out);
        }
    }

    private static void putPart(char separator, int value, ByteSink out) {
        int at = out.size();
        byte[] bytes = out.reserve(3);
        bytes[at] = (byte) separator;
        bytes[at + 1] = (byte) ('0' + value / 10);
        bytes[at + 2] = (byte) ('0' + value % 10);
        out.resize(at + 3);
    }
}
