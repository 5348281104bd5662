package dev.millrace.sdk.text;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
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

    private static final long DATE_SHAPE = Words.get("0000-00-".getBytes(US_ASCII), 0);
    private static final long DATE_SEPARATORS = 0xFF0000FF00000000L;
    private static final long CLOCK_SHAPE = Words.get("00:00:00".getBytes(US_ASCII), 0);
    private static final long CLOCK_SEPARATORS = 0x0000FF0000FF0000L;
    private static final int[] SHORTEST_MONTHS = {0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    // Counting years from March puts the leap day last. This many days lie between 0000-03-01 and 1970-01-01.
    private static final int MARCH_EPOCH = 719_468;
    private static final byte[] UTC = "+00:00".getBytes(US_ASCII);
    private static final int DAYS_PER_ERA = 146_097;

    private final Kind kind;
    private final int plainLength;
    private final int unit;
    private final String malformed;
    private final String tooPrecise;

    TemporalCodec(DataType type) {
        kind = type.kind();
        plainLength = kind == Kind.TIME ? 0 : kind == Kind.DATE ? 10 : kind == Kind.TIMESTAMP ? 19 : 20;
        unit = type.scale() == DataType.ANY ? 1 : FRACTION_UNITS[type.scale()];
        malformed = switch (kind) {
            case DATE -> "is not a date such as 2026-01-31";
            case TIME -> "is not a time such as 23:59:00";
            default -> "is not a timestamp such as 2026-01-31 23:59:00";
        };
        tooPrecise = "has a finer fraction of a second than " + type + " keeps";
    }

    /** Takes {@code 2026-01-31} for a date, and {@code 2026-01-31 23:59:00} for a timestamp, perhaps with a T and a Z. */
    @Override
    public boolean parsePlain(byte[] text, int from, int to, Vector out) {
        if (to - from != plainLength || (kind == Kind.TIMESTAMPTZ && text[to - 1] != 'Z')) {
            return false;
        }
        // XOR leaves the digits' values, and zero for each separator.
        long date = Words.get(text, from) ^ DATE_SHAPE;
        int day = twoDigits(text, from + 8, to);
        long pairs = date * 10 + (date >>> 8);
        long days = (Words.nonDigits(date) | (date & DATE_SEPARATORS)) != 0
                ? INVALID
                : days(
                        (int) (pairs & 0xFF) * 100 + (int) (pairs >>> 16 & 0xFF),
                        false,
                        (int) (pairs >>> 40 & 0xFF),
                        day);
        if (days == INVALID || kind == Kind.DATE) {
            return days != INVALID && add(days, 0, INVALID, out) == null;
        }
        long clock = Words.get(text, from + 11) ^ CLOCK_SHAPE;
        pairs = clock * 10 + (clock >>> 8);
        long hour = pairs & 0xFF;
        long minute = pairs >>> 24 & 0xFF;
        long second = pairs >>> 48 & 0xFF;
        if ((Words.nonDigits(clock) | (clock & CLOCK_SEPARATORS)) != 0
                || (text[from + 10] != ' ' && text[from + 10] != 'T')
                || ((23 - hour) | (59 - minute) | (59 - second)) < 0) {
            return false;
        }
        out.addLong(days * DAY + hour * HOUR + minute * MINUTE + second * SECOND);
        return true;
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
        return days(written, beforeChrist, twoDigits(text, yearEnd + 1, end), twoDigits(text, yearEnd + 4, end));
    }

    private static long days(int written, boolean beforeChrist, int month, int day) {
        int year = beforeChrist ? 1 - written : written;
        if (written == 0
                || month < 1
                || month > 12
                || day < 1
                || (day > SHORTEST_MONTHS[month] && !(day == 29 && Year.isLeap(year)))) {
            return INVALID;
        }
        // -1 in January and February.
        int early = (month - 3) >> 31;
        int marchYear = year + early;
        int centuries = (marchYear - (marchYear >> 31 & 99)) / 100;
        return 365L * marchYear
                + (marchYear >> 2)
                - centuries
                + (centuries >> 2)
                + (153 * (month - 3 - 12 * early) + 2) / 5
                + day
                - 1
                - MARCH_EPOCH;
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
        boolean beforeChrist = formatDate(kind == Kind.DATE ? value : Math.floorDiv(value, DAY), out);
        if (kind != Kind.DATE) {
            out.put(' ');
            formatClock(Math.floorMod(value, DAY), out);
        }
        if (kind == Kind.TIMESTAMPTZ) {
            out.put(UTC);
        }
        if (beforeChrist) {
            out.put(" BC");
        }
    }

    /** Returns whether the year is before 1. */
    private static boolean formatDate(long days, ByteSink out) {
        long era = Math.floorDiv(days + MARCH_EPOCH, DAYS_PER_ERA);
        int dayOfEra = (int) (days + MARCH_EPOCH - era * DAYS_PER_ERA);
        int yearOfEra = (dayOfEra - dayOfEra / 1460 + dayOfEra / 36_524 - dayOfEra / 146_096) / 365;
        int dayOfYear = dayOfEra - (365 * yearOfEra + yearOfEra / 4 - yearOfEra / 100);
        int sinceMarch = (5 * dayOfYear + 2) / 153;
        int early = sinceMarch / 10;
        long year = era * 400 + yearOfEra + early;
        Ascii.putDigits(year > 0 ? year : 1 - year, 4, out);
        long digits = Words.digits((sinceMarch + 3 - 12 * early) * 1000 + dayOfYear - (153 * sinceMarch + 2) / 5 + 1);
        // From 000mm0dd to -mm-dd.
        Words.set(out.reserve(Long.BYTES), out.size(), (digits >>> 16) + 0x30302D30302DL);
        out.resize(out.size() + 6);
        return year <= 0;
    }

    private static void formatClock(long micros, ByteSink out) {
        int seconds = (int) (micros / SECOND);
        Words.set(
                out.reserve(Long.BYTES),
                out.size(),
                Words.digits(seconds / 3600 * 1_000_000 + seconds / 60 % 60 * 1000 + seconds % 60) + CLOCK_SHAPE);
        out.resize(out.size() + Long.BYTES);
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
}
