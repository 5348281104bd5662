package dev.millrace.file.typing;

import dev.millrace.sdk.connector.Option;
import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.schema.Kind;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The options that say how values are spelled. Each can be given for the whole file, or for one column. */
public final class ValueOptions {
    private static final Option NULL = text("null", "NULL text", "Words that stand for NULL, such as NA or NA,-,n/a.");
    private static final Option TIMEZONE =
            text("timezone", "Time zone", "The zone of timestamps that have none and go to a column that needs one.");
    private static final Option DECIMAL =
            text("decimal", "Decimal mark", "A point or a comma. The other one may separate thousands.");
    private static final Option NUMBER_FORMAT = text("number-format", "Number format", "A pattern such as $#,##0.00.");
    private static final Option DATE_FORMAT =
            text("date-format", "Date format", "A pattern such as dd/mm/yyyy, yyyymmdd hhmm or epoch-seconds.");
    private static final Option TIME_FORMAT = text("time-format", "Time format", "A pattern such as h:mm am/pm.");

    public static final List<Option> ALL = List.of(NULL, TIMEZONE, DECIMAL, NUMBER_FORMAT, DATE_FORMAT, TIME_FORMAT);

    public static final Option DETECT = Option.of(
            "detect",
            Option.Type.BOOLEAN,
            "Detect notations",
            "Whether to work out how regional numbers and dates are written.",
            "true");

    /** As a decimal mark, has a number rejected if it would be another with the other mark. */
    public static final String UNKNOWN = "unknown";

    private ValueOptions() {}

    private static Option text(String name, String label, String help) {
        return Option.of(name, Option.Type.TEXT, label, help, null);
    }

    /**
     * Reads the options of a whole file.
     *
     * @throws UsageException if one makes no sense
     */
    public static Conventions forFile(Options options) {
        if (options.text(DATE_FORMAT)
                .filter(format -> format.startsWith("epoch-"))
                .isPresent()) {
            throw new UsageException(
                    "Any whole number could count from 1970, so name the column that does, as in --from COLUMN.date-format=epoch-seconds.");
        }
        return new Conventions(
                notations(options),
                null,
                nulls(options).orElse(List.of()),
                zone(options).orElse(null),
                !options.flag(DETECT).orElseThrow(),
                isInDoubt(options));
    }

    /** Reads the options of one column, which come before the file's. */
    public static Conventions forColumn(String column, Options options, Conventions file) {
        List<Notation> own = notations(options);
        if (own.size() > 1) {
            throw new UsageException(
                    "Column " + column + " can have only one format. For a date with a time, use date-format.");
        }
        return new Conventions(
                own.isEmpty() ? file.chosen() : own,
                own.isEmpty() ? null : own.get(0),
                nulls(options).orElse(file.nulls()),
                zone(options).orElse(file.zone()),
                file.standard(),
                isInDoubt(options) || (file.markInDoubt() && own.isEmpty()));
    }

    private static boolean isInDoubt(Options options) {
        return options.text(DECIMAL).equals(Optional.of(UNKNOWN));
    }

    private static List<Notation> notations(Options options) {
        List<Notation> notations = new ArrayList<>();
        Optional<NumberNotation> mark =
                options.text(DECIMAL).filter(value -> !value.equals(UNKNOWN)).map(ValueOptions::parseDecimal);
        options.text(NUMBER_FORMAT)
                .map(format -> parseNumberFormat(format, mark))
                .or(() -> mark)
                .ifPresent(notations::add);
        options.text(DATE_FORMAT).map(ValueOptions::parseDateFormat).ifPresent(notations::add);
        options.text(TIME_FORMAT).map(ValueOptions::parseTimeFormat).ifPresent(notations::add);
        return notations;
    }

    private static Optional<List<String>> nulls(Options options) {
        return options.text(NULL).map(words -> List.of(words.split(",")));
    }

    private static Optional<ZoneId> zone(Options options) {
        try {
            return options.text(TIMEZONE).map(ZoneId::of);
        } catch (DateTimeException unknown) {
            throw TIMEZONE.invalid(options.text(TIMEZONE).orElseThrow(), "a zone such as UTC, Europe/Berlin or +02:00");
        }
    }

    private static NumberNotation parseDecimal(String value) {
        return switch (value) {
            case ".", "point" -> NumberNotation.DECIMAL_POINT;
            case ",", "comma" -> NumberNotation.DECIMAL_COMMA;
            default -> throw DECIMAL.invalid(value, "a point or a comma");
        };
    }

    private static Notation parseNumberFormat(String value, Optional<NumberNotation> mark) {
        return AmountNotation.parse(value, mark)
                .orElseThrow(
                        () -> NUMBER_FORMAT.invalid(
                                value,
                                "a pattern that shows its decimal mark, such as $#,##0.00 or #.##0,00 €, or else come with the option decimal"));
    }

    private static Notation parseDateFormat(String value) {
        return DateNotation.parse(value)
                .map(Notation.class::cast)
                .or(() ->
                        PatternNotation.parse(DATE_FORMAT.name(), value).filter(pattern -> pattern.kind() != Kind.TIME))
                .orElseThrow(() -> DATE_FORMAT.invalid(
                        value, "a pattern with a day, a month and a year, such as dd/mm/yyyy or yyyymmdd hh:mm"));
    }

    private static Notation parseTimeFormat(String value) {
        return PatternNotation.parse(TIME_FORMAT.name(), value)
                .orElseThrow(() -> TIME_FORMAT.invalid(
                        value, "a pattern with an hour and a minute, such as hhmmss or h:mm am/pm"));
    }
}
