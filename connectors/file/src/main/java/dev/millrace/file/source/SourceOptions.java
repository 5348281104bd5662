package dev.millrace.file.source;

import dev.millrace.file.decode.Expansion;
import dev.millrace.file.format.Format;
import dev.millrace.file.parse.Grammar;
import dev.millrace.file.typing.Conventions;
import dev.millrace.file.typing.ValueOptions;
import dev.millrace.sdk.connector.Option;
import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.Suggestions;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** A file source's options. Which are valid depends on the formats of its files. */
public final class SourceOptions {
    static final Option FORMAT =
            text("format", "Format", "csv, tsv, json, jsonl, xml, fixed, parquet or xlsx. Default: by the extension.");
    static final Option ENCODING =
            text("encoding", "Encoding", "The encoding of text that has no byte-order mark. Default: UTF-8.");
    static final Option FILE_COLUMN =
            text("file-column", "File column", "The name of a column to add, with each row's file.");
    static final Option FILE_NAME =
            text("file-name", "File name", "What to call the file in that column and in rejects.");
    static final Option ENTRY = text("entry", "Entry", "A glob for the files in a zip archive that make one table.");
    static final Option SETTLE =
            number("settle", "Settling time", "With --follow, the seconds that a file must go unchanged.", "2");
    static final Option PARSER =
            Option.of("parser", Option.Type.PATHS, "Parser", "A .java file or a jar with your own parser.", null);
    static final Option FENCED = Option.of(
            "fenced", Option.Type.BOOLEAN, "Fenced", "Whether your parser runs in a process of its own.", "true");
    static final Option PARSER_MEMORY =
            number("parser-memory", "Parser memory", "The megabytes that each fenced process may use.", "256");
    static final Option PARSER_TIMEOUT = number(
            "parser-timeout", "Parser timeout", "The seconds that a fenced parser may go without progress.", "30");

    static final Option EXPECTED = Option.of(
            "expected",
            Option.Type.BOOLEAN,
            "Expected",
            "Whether the table has this column even if no record does.",
            "false");

    private static final String OWNER = "the file source";
    private static final List<Option> GENERAL = Stream.of(
                    List.of(FORMAT, ENCODING, FILE_COLUMN, FILE_NAME, ENTRY, Expansion.OPTION, SETTLE),
                    ValueOptions.ALL,
                    List.of(ValueOptions.DETECT, PARSER, FENCED, PARSER_MEMORY, PARSER_TIMEOUT))
            .flatMap(List::stream)
            .toList();

    private final Map<String, String> given;
    private final Options general;
    private final Conventions conventions;
    private final Map<String, Conventions> byColumn = new HashMap<>();

    public SourceOptions(Map<String, String> given) {
        this.given = given;
        general = only(GENERAL, given);
        conventions = ValueOptions.forFile(general);
        perColumn(ValueOptions.ALL)
                .forEach((column, options) ->
                        byColumn.put(column, ValueOptions.forColumn(column, options, conventions)));
    }

    private static Option text(String name, String label, String help) {
        return Option.of(name, Option.Type.TEXT, label, help, null);
    }

    private static Option number(String name, String label, String help, String defaultValue) {
        return Option.of(name, Option.Type.INTEGER, label, help, defaultValue);
    }

    /** Every option of every built-in format. */
    public static List<Option> all() {
        Stream<Option> ofFormats = Stream.of(Format.values()).flatMap(format -> format.factory().parameters().stream());
        return Stream.of(Stream.of(FORMAT), ofFormats, GENERAL.stream())
                .flatMap(options -> options)
                .distinct()
                .toList();
    }

    private static Options only(List<Option> declared, Map<String, String> given) {
        Map<String, String> own = new HashMap<>(given);
        own.keySet().retainAll(declared.stream().map(Option::name).toList());
        return new Options(OWNER, declared, own);
    }

    Map<String, String> given() {
        return given;
    }

    Options general() {
        return general;
    }

    Optional<Format> format() {
        return general.text(FORMAT)
                .map(name -> Format.named(name)
                        .orElseThrow(() -> FORMAT.invalid(name, "csv, tsv, json, jsonl, xml, fixed, parquet or xlsx")))
                .or(() -> given.containsKey("widths") ? Optional.of(Format.FIXED) : Optional.empty());
    }

    Optional<Charset> encoding() {
        try {
            Optional<Charset> named = general.text(ENCODING).map(Charset::forName);
            // A reject could not get its bytes back.
            if (named.isPresent() && !named.get().canEncode()) {
                throw new IllegalArgumentException();
            }
            return named;
        } catch (IllegalArgumentException unknown) {
            throw ENCODING.invalid(
                    general.text(ENCODING).orElseThrow(), "an encoding such as UTF-8, windows-1252 or Shift_JIS");
        }
    }

    Options parameters(Grammar.Declaration format) {
        return only(format.parameters(), given);
    }

    /** The options that are written {@code COLUMN.NAME}, by column. */
    Map<String, Options> perColumn(List<Option> declared) {
        Map<String, Map<String, String>> values = new HashMap<>();
        given.forEach((key, value) -> {
            int dot = key.lastIndexOf('.');
            if (dot > 0 && declared.stream().anyMatch(option -> option.name().equals(key.substring(dot + 1)))) {
                values.computeIfAbsent(key.substring(0, dot), column -> new HashMap<>())
                        .put(key.substring(dot + 1), value);
            }
        });
        Map<String, Options> options = new HashMap<>();
        values.forEach((column, own) -> options.put(column, new Options("column " + column, declared, own)));
        return options;
    }

    Conventions conventions(String column) {
        Conventions exact = byColumn.get(column);
        return exact != null || byColumn.isEmpty()
                ? Objects.requireNonNullElse(exact, conventions)
                : byColumn.entrySet().stream()
                        .filter(own -> own.getKey().equalsIgnoreCase(column))
                        .map(Map.Entry::getValue)
                        .findFirst()
                        .orElse(conventions);
    }

    /** The columns that a table has even if its files do not. */
    Set<String> expectedColumns() {
        Set<String> columns = new TreeSet<>();
        perColumn(List.of(EXPECTED)).forEach((column, options) -> {
            if (options.flag(EXPECTED).orElseThrow()) {
                columns.add(column);
            }
        });
        return columns;
    }

    /** Whether the user has said how any values are written. */
    boolean choosesNotations() {
        return !conventions.chosen().isEmpty() || !byColumn.isEmpty();
    }

    /** Refuses an option that none of these formats takes, and returns the columns that options name. */
    Set<String> check(Collection<Grammar.Declaration> formats) {
        List<String> names = Stream.concat(
                        formats.stream().flatMap(format -> format.parameters().stream()), GENERAL.stream())
                .map(Option::name)
                .distinct()
                .toList();
        List<String> perColumn = Stream.concat(
                        formats.stream().flatMap(format -> format.columnParameters().stream()),
                        Stream.concat(ValueOptions.ALL.stream(), Stream.of(EXPECTED)))
                .map(Option::name)
                .toList();
        Set<String> columns = new HashSet<>();
        for (String key : given.keySet()) {
            int dot = key.lastIndexOf('.');
            if (names.contains(key)) {
                continue;
            }
            if (dot > 0 && perColumn.contains(key.substring(dot + 1))) {
                columns.add(key.substring(0, dot));
                continue;
            }
            boolean elsewhere = general.text(PARSER).isEmpty()
                    && all().stream().anyMatch(option -> option.name().equals(key));
            throw new UsageException(
                    elsewhere
                            ? "The option " + key
                                    + " does not apply to the format of these files. Leave it out, or name their format with --from format=."
                            : "Unknown option " + key + " for " + OWNER + ". "
                                    + Suggestions.forUnknown(key.substring(dot + 1), dot > 0 ? perColumn : names));
        }
        return columns;
    }

    /** What was given, for reading records of a format again: without secrets, and from any folder. */
    Map<String, String> forRecipe(Grammar.Declaration format) {
        Map<String, String> options = new TreeMap<>();
        perColumn(format.columnParameters().stream()
                        .filter(option -> !option.secret())
                        .toList())
                .forEach(
                        (column, own) -> own.given().forEach((name, value) -> options.put(column + "." + name, value)));
        perColumn(ValueOptions.ALL)
                .forEach(
                        (column, own) -> own.given().forEach((name, value) -> options.put(column + "." + name, value)));
        options.putAll(general.given());
        options.putAll(parameters(format).given());
        format.parameters().stream().filter(Option::secret).forEach(secret -> options.remove(secret.name()));
        options.remove(ENTRY.name());
        options.computeIfPresent(
                PARSER.name(), (name, path) -> Path.of(path).toAbsolutePath().toString());
        return options;
    }

    /** The user's own, as it was spelled. */
    public Optional<String> parser() {
        return general().text(PARSER);
    }
}
