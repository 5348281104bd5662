package dev.millrace.file.csv;

import dev.millrace.file.typing.Conventions;
import dev.millrace.file.typing.DateNotation;
import dev.millrace.file.typing.NumberNotation;
import dev.millrace.sdk.connector.Option;
import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.error.UsageException;
import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What the user said about a delimited file. Whatever is null is detected.
 *
 * @param quote a character, or {@link Dialect#NO_QUOTE}
 * @param skip how many lines come before the header
 * @param nullText what an unquoted NULL looks like, besides nothing at all
 * @param emptyRows whether a row of nothing but delimiters is a row of NULLs
 */
public record CsvOptions(
        @Nullable Byte delimiter,
        int quote,
        boolean header,
        @Nullable Integer skip,
        String nullText,
        boolean emptyRows,
        Charset encoding,
        Conventions conventions) {
    private static final Option DELIMITER =
            text("delimiter", "Delimiter", "The character between fields, or comma, semicolon, tab or pipe.", null);
    private static final Option QUOTE = text("quote", "Quote", "The character around fields, or none.", "\"");
    private static final Option HEADER =
            Option.of("header", Option.Type.BOOLEAN, "Header", "Whether the first row names the columns.", "true");
    private static final Option SKIP =
            Option.of("skip", Option.Type.INTEGER, "Lines to skip", "How many lines come before the header.", null);
    private static final Option NULL = text("null", "NULL text", "A word that stands for NULL, such as NA.", null);
    private static final Option EMPTY_ROWS = Option.of(
            "empty-rows",
            Option.Type.BOOLEAN,
            "Keep empty rows",
            "Whether a row of only delimiters is a row of NULLs.",
            "false");
    private static final Option ENCODING =
            text("encoding", "Encoding", "The encoding of a file that has no byte-order mark.", "UTF-8");
    private static final Option TIMEZONE = text(
            "timezone", "Time zone", "The zone of timestamps that have none and go to a column that needs one.", null);
    private static final Option DECIMAL =
            text("decimal", "Decimal mark", "A point or a comma. The other one may separate thousands.", null);
    private static final Option DATE_FORMAT =
            text("date-format", "Date format", "The order of a date's parts, such as dd/mm/yyyy or mm/dd/yyyy.", null);

    public static final List<Option> FOR_SOURCE =
            List.of(DELIMITER, QUOTE, HEADER, SKIP, NULL, EMPTY_ROWS, ENCODING, TIMEZONE, DECIMAL, DATE_FORMAT);
    public static final List<Option> FOR_TARGET = List.of(DELIMITER);

    private static Option text(String name, String label, String help, @Nullable String defaultValue) {
        return Option.of(name, Option.Type.TEXT, label, help, defaultValue);
    }

    /**
     * Reads a source's or a target's options.
     *
     * @throws UsageException if one makes no sense
     */
    public static CsvOptions of(Options options) {
        Byte delimiter = options.text(DELIMITER).map(CsvOptions::parseDelimiter).orElse(null);
        String quoteText = options.text(QUOTE).orElseThrow();
        int quote = quoteText.isEmpty() || quoteText.equals("none") ? Dialect.NO_QUOTE : character(QUOTE, quoteText);
        if (delimiter != null && delimiter == quote) {
            throw new UsageException("The options delimiter and quote must be different characters.");
        }
        Conventions conventions = new Conventions(
                options.text(DECIMAL).map(CsvOptions::parseDecimal).orElse(null),
                options.text(DATE_FORMAT).map(CsvOptions::parseDateFormat).orElse(null),
                options.text(TIMEZONE).map(CsvOptions::parseZone).orElse(null),
                false);
        return new CsvOptions(
                delimiter,
                quote,
                options.flag(HEADER).orElseThrow(),
                options.integer(SKIP).orElse(null),
                options.text(NULL).orElse(""),
                options.flag(EMPTY_ROWS).orElseThrow(),
                parseEncoding(options.text(ENCODING).orElseThrow()),
                conventions);
    }

    private static byte parseDelimiter(String value) {
        return switch (value.toLowerCase(Locale.ROOT)) {
            case "comma" -> ',';
            case "semicolon" -> ';';
            case "tab", "\\t" -> '\t';
            case "pipe" -> '|';
            default -> character(DELIMITER, value);
        };
    }

    private static byte character(Option option, String value) {
        if (value.length() != 1 || !Dialect.canSeparate(value.charAt(0))) {
            throw invalid(option, value, "one ASCII character that is not a line break");
        }
        return (byte) value.charAt(0);
    }

    private static NumberNotation parseDecimal(String value) {
        return switch (value) {
            case ".", "point" -> NumberNotation.DECIMAL_POINT;
            case ",", "comma" -> NumberNotation.DECIMAL_COMMA;
            default -> throw invalid(DECIMAL, value, "a point or a comma");
        };
    }

    private static DateNotation parseDateFormat(String value) {
        return DateNotation.parse(value)
                .orElseThrow(
                        () -> invalid(DATE_FORMAT, value, "dd/mm/yyyy, mm/dd/yyyy, yyyy/mm/dd, dd/mm/yy or mm/dd/yy"));
    }

    private static ZoneId parseZone(String value) {
        try {
            return ZoneId.of(value);
        } catch (DateTimeException unknown) {
            throw invalid(TIMEZONE, value, "a zone such as UTC, Europe/Berlin or +02:00");
        }
    }

    private static Charset parseEncoding(String value) {
        try {
            return Charset.forName(value);
        } catch (IllegalArgumentException unknown) {
            throw invalid(ENCODING, value, "an encoding such as UTF-8, windows-1252 or Shift_JIS");
        }
    }

    private static UsageException invalid(Option option, String value, String expected) {
        return new UsageException("The option " + option.name() + " must be " + expected + ", not \"" + value + "\".");
    }

    /** The delimiter to use when the content does not show one. */
    byte delimiterFor(String fileName) {
        if (delimiter != null) {
            return delimiter;
        }
        return (byte) (fileName.toLowerCase(Locale.ROOT).endsWith(".tsv") ? '\t' : ',');
    }
}
