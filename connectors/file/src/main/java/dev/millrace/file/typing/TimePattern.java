package dev.millrace.file.typing;

import dev.millrace.sdk.schema.Kind;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.format.SignStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A pattern for dates and times as people write them for spreadsheets, Java or {@code strftime}. Java's own patterns will
 * not do as they are, since they take {@code mm}, {@code DD} and {@code YYYY} for minutes, days of the year and years of
 * weeks.
 */
record TimePattern(DateTimeFormatter formatter, Kind kind) {
    private static final Pattern TOKEN =
            Pattern.compile("(?i)'[^']*'|am/pm|[ap]m\\b|mon(?:th)?|mi\\b|hh24|([a-z])\\1*|[^a-z]");
    private static final Pattern STRFTIME_CODE = Pattern.compile("%-?(.)");
    private static final List<String> STRFTIME = List.of(
            "Y",
            "yyyy",
            "y",
            "yy",
            "m",
            "MM",
            "d",
            "dd",
            "e",
            "d",
            "b",
            "MMM",
            "B",
            "MMMM",
            "a",
            "EEE",
            "A",
            "EEEE",
            "H",
            "HH",
            "I",
            "hh",
            "M",
            "mm",
            "S",
            "ss",
            "f",
            "f",
            "p",
            "a",
            "z",
            "X",
            "F",
            "yyyy-MM-dd",
            "T",
            "HH:mm:ss");
    // As in POSIX, two digits stand for a year from 1969 to 2068.
    private static final int FIRST_SHORT_YEAR = 1969;

    static Optional<TimePattern> compile(String format) {
        String letters = STRFTIME_CODE.matcher(format).replaceAll(code -> {
            int index = IntStream.range(0, STRFTIME.size() / 2)
                    .filter(pair -> STRFTIME.get(2 * pair).equals(code.group(1)))
                    .findFirst()
                    .orElse(-1);
            return index < 0 ? "q" : STRFTIME.get(2 * index + 1) + "''";
        });
        List<String> tokens = TOKEN.matcher(letters)
                .results()
                .map(token -> token.group())
                .filter(token -> !token.equals("''"))
                .toList();
        String parts = partsOf(tokens);
        boolean date = parts.contains("y") && parts.contains("M") && parts.contains("d");
        boolean time = parts.contains("h") && parts.contains("m");
        if (parts.contains("?")
                || !(date || time)
                || (!date && parts.matches(".*[yMdx].*"))
                || (!time && parts.matches(".*[hmsfax].*"))) {
            return Optional.empty();
        }
        DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
        for (int index = 0; index < tokens.size(); index++) {
            append(builder, tokens.get(index), parts, index);
        }
        Kind kind = !date ? Kind.TIME : !time ? Kind.DATE : parts.contains("x") ? Kind.TIMESTAMPTZ : Kind.TIMESTAMP;
        return Optional.of(
                new TimePattern(builder.toFormatter(Locale.ENGLISH).withResolverStyle(ResolverStyle.STRICT), kind));
    }

    /** One letter for each token: what it stands for, a space for literal text, or a question mark. */
    private static String partsOf(List<String> tokens) {
        StringBuilder parts = new StringBuilder();
        for (String token : tokens) {
            String lower = token.toLowerCase(Locale.ROOT);
            boolean afterHour = parts.toString().stripTrailing().endsWith("h");
            parts.append(
                    switch (lower.charAt(0)) {
                        case 'y', 'u' -> 'y';
                        case 'm' -> afterHour ? 'm' : 'M';
                        case 's' -> parts.indexOf("s") < 0 ? 's' : 'f';
                        case 'a', 'p' -> 'a';
                        case 'x', 'z' -> 'x';
                        case 'd', 'h', 'f', 'e' -> lower.charAt(0);
                        default -> lower.matches("[a-su-z]+") ? '?' : ' ';
                    });
        }
        return parts.toString();
    }

    private static void append(DateTimeFormatterBuilder builder, String token, String parts, int index) {
        // Only a number that has no other next to it may drop its leading zero.
        String around = (" " + parts + " ").substring(index, index + 3);
        int fewest = around.matches("[ aex].[ aex]") ? 1 : 2;
        switch (parts.charAt(index)) {
            case 'y' -> {
                if (token.length() == 2) {
                    builder.appendValueReduced(ChronoField.YEAR, 2, 2, FIRST_SHORT_YEAR);
                } else {
                    builder.appendValue(ChronoField.YEAR, 4);
                }
            }
            case 'M' -> {
                if (token.length() > 2) {
                    builder.appendPattern(token.length() == 3 ? "MMM" : "MMMM");
                } else {
                    appendNumber(builder, ChronoField.MONTH_OF_YEAR, fewest);
                }
            }
            case 'd' -> appendNumber(builder, ChronoField.DAY_OF_MONTH, fewest);
            case 'h' ->
                appendNumber(
                        builder,
                        parts.contains("a") ? ChronoField.CLOCK_HOUR_OF_AMPM : ChronoField.HOUR_OF_DAY,
                        fewest);
            case 'm' -> appendNumber(builder, ChronoField.MINUTE_OF_HOUR, 2);
            case 's' -> appendNumber(builder, ChronoField.SECOND_OF_MINUTE, 2);
            case 'f' -> builder.appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, false);
            case 'a' -> builder.appendPattern("a");
            case 'e' -> builder.appendPattern(token.length() > 3 ? "EEEE" : "EEE");
            case 'x' -> builder.appendPattern("[XXX][XX][X]");
            default -> builder.appendLiteral(token.length() > 1 ? token.replace("'", "") : token);
        }
    }

    private static void appendNumber(DateTimeFormatterBuilder builder, ChronoField field, int fewest) {
        builder.appendValue(field, fewest, 2, SignStyle.NOT_NEGATIVE);
    }

    /**
     * The value of a text.
     *
     * @throws DateTimeException if it does not follow the pattern
     */
    Object read(String text) {
        TemporalAccessor parsed = formatter.parse(text);
        return switch (kind) {
            case TIME -> LocalTime.from(parsed);
            case DATE -> LocalDate.from(parsed);
            case TIMESTAMP -> LocalDateTime.from(parsed);
            default -> OffsetDateTime.from(parsed);
        };
    }
}
