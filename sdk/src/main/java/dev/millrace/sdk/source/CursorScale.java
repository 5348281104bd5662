package dev.millrace.sdk.source;

import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.TableName;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a cursor's values are. Each is held as an exact number, which for all but a number is the seconds since 1970. */
public enum CursorScale {
    NUMBER,
    DATE,
    /** A date and time without a zone, counted as if it were in UTC. */
    WALL_CLOCK,
    INSTANT;

    private static final int NANO_DIGITS = 9;
    private static final Pattern DIGITS = Pattern.compile("[-+]?\\d{1,60}(\\.\\d{1,60})?([eE][-+]?\\d{1,2})?");
    private static final Pattern MOMENT =
            Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)(?:[ T]([\\d:.]+) ?(Z|[-+][\\d:]+)?)?");

    /** The scale of a column, or a {@link UsageException} if it is neither a time nor an exact enough number. */
    public static CursorScale of(TableName table, Column column) {
        return switch (column.type().kind()) {
            case INT16, INT32, INT64, DECIMAL, DOUBLE -> NUMBER;
            case DATE -> DATE;
            case TIMESTAMP -> WALL_CLOCK;
            case TIMESTAMPTZ -> INSTANT;
            default ->
                throw new UsageException(
                        "Column " + column.name() + " of " + table + " is " + column.typeName()
                                + ", and a cursor must be a timestamp, a date or a number. Name another, or convert it in --query.");
        };
    }

    /** Reads a number, or an ISO date with an optional time. An instant without an offset is in UTC. */
    public Optional<BigDecimal> parse(String text) {
        if (this == NUMBER) {
            return Optional.of(text).filter(DIGITS.asMatchPredicate()).map(BigDecimal::new);
        }
        Matcher parts = MOMENT.matcher(text);
        if (!parts.matches() || (this != INSTANT && parts.group(3) != null)) {
            return Optional.empty();
        }
        try {
            return Optional.of(secondsOf(LocalDate.parse(parts.group(1))
                    .atTime(parts.group(2) == null ? LocalTime.MIDNIGHT : LocalTime.parse(parts.group(2)))
                    .toInstant(parts.group(3) == null ? ZoneOffset.UTC : ZoneOffset.of(parts.group(3)))));
        } catch (DateTimeException impossible) {
            return Optional.empty();
        }
    }

    /** The text of a value, as SQL spells it. */
    public String format(BigDecimal value) {
        if (this == NUMBER) {
            return value.stripTrailingZeros().toPlainString();
        }
        LocalDateTime time = LocalDateTime.ofInstant(instantOf(value), ZoneOffset.UTC);
        return this == DATE
                ? time.toLocalDate().toString()
                : time.toLocalDate() + " " + DateTimeFormatter.ISO_LOCAL_TIME.format(time)
                        + (this == INSTANT ? "+00:00" : "");
    }

    /** The value that stands for a moment. */
    public static BigDecimal secondsOf(Instant moment) {
        return BigDecimal.valueOf(moment.getEpochSecond()).add(BigDecimal.valueOf(moment.getNano(), NANO_DIGITS));
    }

    /** The moment that a value stands for. */
    public static Instant instantOf(BigDecimal value) {
        BigDecimal seconds = value.setScale(0, RoundingMode.FLOOR);
        return Instant.ofEpochSecond(
                seconds.longValueExact(),
                value.subtract(seconds).movePointRight(NANO_DIGITS).longValue());
    }
}
