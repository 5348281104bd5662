package dev.millrace.file.typing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.schema.Kind;
import java.time.Month;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Dates whose parts come in one order, with any usual separator and the month as a number or an English name. A time of
 * day may follow, on a clock of 12 or 24 hours.
 */
enum DateNotation implements Notation {
    DAY_FIRST("dd/mm/yyyy"),
    MONTH_FIRST("mm/dd/yyyy"),
    YEAR_FIRST("yyyy/mm/dd"),
    DAY_FIRST_SHORT("dd/mm/yy"),
    MONTH_FIRST_SHORT("mm/dd/yy");

    private static final int SHORTEST = "1/1/26".length();
    private static final int LONGEST = 64;
    // As in POSIX, two digits stand for a year from 1969 to 2068.
    private static final int FIRST_SHORT_YEAR = 69;
    private static final Pattern FORM = Pattern.compile(
            "(\\d{1,4}|[A-Z]{3,9})([-/. ]|\\. )(\\d{1,2}|[A-Z]{3,9})(?:\\2|,? )(\\d{1,4})"
                    + "(?:(?:,? |T)(\\d{1,2})(:\\d\\d(?::\\d\\d(?:\\.\\d+)?)?)(?:[ \u202f]?([AP])M)?( ?[-+Z][\\d:]*| UTC)?)?",
            Pattern.CASE_INSENSITIVE);

    private final String format;
    private final int dayGroup;
    private final int monthGroup;
    private final int yearGroup;

    DateNotation(String format) {
        this.format = format;
        dayGroup = groupOf('d', format);
        monthGroup = groupOf('m', format);
        yearGroup = groupOf('y', format);
    }

    private static int groupOf(char part, String format) {
        return format.charAt(0) == part ? 1 : format.charAt(format.length() - 1) == part ? 4 : 3;
    }

    /** Reads a format such as {@code dd.MM.yyyy}, {@code %m/%d/%Y} or {@code dmy}, in which the order is what counts. */
    static Optional<DateNotation> parse(String format) {
        String letters = format.toLowerCase(Locale.ROOT);
        if (!letters.matches("(%?[dmy]+[-/., ]+){2}%?[dmy]+|[dmy]{3}")) {
            return Optional.empty();
        }
        boolean shortYear = format.contains("%y") || (letters.contains("yy") && !letters.contains("yyyy"));
        String order = letters.replaceAll("[^dmy]", "").replaceAll("(.)\\1+", "$1");
        return switch (order) {
            case "dmy" -> Optional.of(shortYear ? DAY_FIRST_SHORT : DAY_FIRST);
            case "mdy" -> Optional.of(shortYear ? MONTH_FIRST_SHORT : MONTH_FIRST);
            case "ymd" -> shortYear ? Optional.empty() : Optional.of(YEAR_FIRST);
            default -> Optional.empty();
        };
    }

    @Override
    public boolean appliesTo(Kind kind) {
        return kind == Kind.DATE || kind == Kind.TIMESTAMP || kind == Kind.TIMESTAMPTZ;
    }

    @Override
    public boolean needsAsking() {
        return !format.contains("yyyy");
    }

    @Override
    public boolean respell(byte[] text, int from, int to, ByteSink out) {
        // A hyphen in fifth place starts the standard spelling, or else one like 1-12-2026.
        boolean standard = this == YEAR_FIRST && to - from > 4 && text[from + 4] == '-';
        if (to - from < SHORTEST || to - from > LONGEST || standard) {
            return false;
        }
        Matcher match = FORM.matcher(new String(text, from, to - from, UTF_8));
        if (!match.matches()) {
            return false;
        }
        int year = year(match.group(yearGroup));
        int month = month(match.group(monthGroup));
        int day = number(match.group(dayGroup));
        int hour = match.group(5) == null ? 0 : hour(number(match.group(5)), match.group(7));
        if ((year | month | day | hour) < 0) {
            return false;
        }
        out.resize(0);
        out.put(year + "-" + twoDigits(month) + "-" + twoDigits(day));
        if (match.group(5) != null) {
            out.put(" " + twoDigits(hour) + match.group(6) + Objects.toString(match.group(8), ""));
        }
        return true;
    }

    private int year(String written) {
        int year = number(written);
        if (year < 0 || written.length() != (needsAsking() ? 2 : 4)) {
            return -1;
        }
        return needsAsking() ? year + (year < FIRST_SHORT_YEAR ? 2000 : 1900) : year;
    }

    private static int month(String written) {
        String name = written.toUpperCase(Locale.ROOT);
        for (Month month : Month.values()) {
            if (month.name().startsWith(name)) {
                return month.getValue();
            }
        }
        return number(written);
    }

    private static int hour(int written, @Nullable String half) {
        if (half == null) {
            return written;
        }
        return written < 1 || written > 12 ? -1 : written % 12 + (half.equalsIgnoreCase("p") ? 12 : 0);
    }

    private static int number(String written) {
        return Character.isDigit(written.charAt(0)) ? Integer.parseInt(written) : -1;
    }

    private static String twoDigits(int value) {
        return (value < 10 ? "0" : "") + value;
    }

    @Override
    public String setting() {
        return "date-format=" + format;
    }
}
