package dev.millrace.file.format.csv;

import dev.millrace.file.format.header.Header;
import dev.millrace.sdk.connector.Option;
import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.error.UsageException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The options of delimited files. */
final class CsvOptions {
    static final Option DELIMITER =
            text("delimiter", "Delimiter", "The character between fields, or comma, semicolon, tab or pipe.", null);
    static final Option QUOTE = text("quote", "Quote", "The character around fields, or none.", "\"");
    static final Option ESCAPE = text(
            "escape", "Escape", "A character, such as \\, that makes a quote, delimiter or line end ordinary.", null);
    static final Option COMMENT =
            text("comment", "Comment", "What the lines to leave out start with, such as #.", null);
    static final Option FIELDS = Option.of(
            "fields", Option.Type.INTEGER, "Fields", "How many fields a record has, in a file without a header.", null);
    static final Option SPACED = flag("spaced", "Spaced", "Whether a space after a delimiter is no part of the value.");
    static final Option EMPTY_ROWS =
            flag("empty-rows", "Keep empty rows", "Whether a row of only delimiters is a row of NULLs.");
    static final Option NULL = text("null", "NULL text", "The word to write for NULL.", "");
    static final Option SPREADSHEET =
            flag("spreadsheet", "For a spreadsheet", "Whether to write CSV for Excel, with formula-like text guarded.");

    static final List<Option> FOR_READING =
            List.of(DELIMITER, QUOTE, ESCAPE, COMMENT, Header.HEADER, Header.SKIP, FIELDS, SPACED, EMPTY_ROWS);
    static final List<Option> FOR_WRITING = List.of(DELIMITER, NULL, SPREADSHEET);

    private static final Map<String, Character> DELIMITER_WORDS =
            Map.of("comma", ',', "semicolon", ';', "tab", '\t', "pipe", '|');

    private CsvOptions() {}

    private static Option text(String name, String label, String help, @Nullable String defaultValue) {
        return Option.of(name, Option.Type.TEXT, label, help, defaultValue);
    }

    private static Option flag(String name, String label, String help) {
        return Option.of(name, Option.Type.BOOLEAN, label, help, "false");
    }

    /** What the options say, with this delimiter if they name none. */
    static Dialect dialect(Options options, char usual) {
        int quote = options.text(QUOTE)
                .filter(text -> !text.isEmpty() && !text.equals("none"))
                .map(text -> character(QUOTE, text))
                .orElse(Dialect.NONE);
        int escape = options.text(ESCAPE)
                .map(text -> character(ESCAPE, text))
                .filter(letter -> letter != quote)
                .orElse(Dialect.NONE);
        int delimiter = options.text(DELIMITER).map(CsvOptions::parseDelimiter).orElse((int) usual);
        if (options.text(DELIMITER).isPresent() && (delimiter == quote || delimiter == escape)) {
            throw new UsageException("The options delimiter, quote and escape must be different characters.");
        }
        return new Dialect(
                (byte) delimiter,
                quote,
                escape,
                options.text(COMMENT).orElse(""),
                options.flag(SPACED).orElseThrow());
    }

    /** A delimiter as it is easiest to type. */
    static String spell(byte delimiter) {
        return DELIMITER_WORDS.entrySet().stream()
                .filter(word -> word.getValue() == delimiter)
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(Character.toString(delimiter));
    }

    private static int parseDelimiter(String value) {
        Character named = DELIMITER_WORDS.get(value.equals("\\t") ? "tab" : value.toLowerCase(Locale.ROOT));
        return named != null ? named : character(DELIMITER, value);
    }

    private static int character(Option option, String value) {
        if (value.length() != 1 || !Dialect.canSeparate(value.charAt(0))) {
            throw option.invalid(value, "one ASCII character that is not a line break");
        }
        return value.charAt(0);
    }
}
