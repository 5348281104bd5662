package dev.millrace.file.format.fixed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.file.format.header.Cell;
import dev.millrace.file.format.header.Header;
import dev.millrace.file.format.header.HeaderSearch;
import dev.millrace.file.format.header.Row;
import dev.millrace.sdk.connector.Option;
import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.parser.BadInputException;
import dev.millrace.sdk.parser.Input;
import dev.millrace.sdk.parser.Layout;
import dev.millrace.sdk.parser.Parser;
import dev.millrace.sdk.parser.ParserFactory;
import dev.millrace.sdk.parser.Planning;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.text.Lines;
import dev.millrace.sdk.text.Utf8;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads lines whose fields have fixed widths, counted in characters. */
public final class FixedFactory implements ParserFactory<FixedFactory.Shape> {
    public static final Option WIDTHS = Option.of(
            "widths",
            Option.Type.TEXT,
            "Widths",
            "The widths of fixed fields, such as 5,20,8 or id:5,name:20,day:8.",
            null);

    private static final Option WIDTH =
            Option.of("width", Option.Type.INTEGER, "Width", "The width of a target column's fixed field.", null);
    private static final Pattern FIELD = Pattern.compile("(?:(.+):)? *([1-9]\\d{0,6})");

    /** The fields of a file, and the offset of its first record. */
    record Shape(Header header, List<Integer> widths, long start, String opening) implements Serializable {}

    @Override
    public List<Option> parameters() {
        return List.of(WIDTHS, Header.HEADER, Header.SKIP);
    }

    @Override
    public List<Option> columnParameters() {
        return List.of(WIDTH);
    }

    @Override
    public Shape plan(Planning planning) {
        Options options = planning.parameters();
        List<Cell> names = new ArrayList<>();
        List<Integer> widths = new ArrayList<>();
        options.text(WIDTHS)
                .ifPresentOrElse(text -> parseWidths(text, names, widths), () -> deriveWidths(planning, names, widths));
        boolean named = names.stream().anyMatch(name -> !name.text().isEmpty());
        Input input = new Input(planning.content(), 0);
        input.skipLines(options.integer(Header.SKIP).orElse(0));
        if (!input.reserve(1)) {
            throw new BadInputException("is empty, so the export may have failed.");
        }
        boolean hasHeader = options.given().containsKey(Header.HEADER.name())
                ? options.flag(Header.HEADER).orElseThrow()
                : !named;
        if (!hasHeader) {
            return new Shape(
                    named ? Header.of(names, true) : Header.missing(widths.size(), planning.target()),
                    widths,
                    input.offset(),
                    "");
        }
        long from = input.offset();
        input.skipLines(1);
        byte[] line = planning.content().read(from, (int) (input.offset() - from));
        if (Utf8.length(line, 0, line.length) < 0) {
            throw new BadInputException("has a header that " + Utf8.NOT_TEXT + ".");
        }
        List<Cell> cells = new ArrayList<>();
        FixedParser.cut(
                line,
                0,
                Lines.nextBreak(line, 0, line.length),
                widths,
                (field, start, end) -> cells.add(new Cell(new String(line, start, end - start, UTF_8), false)));
        HeaderSearch.announce(
                List.of(new Row(options.integer(Header.SKIP).orElse(0) + 1L, cells, cells.size())),
                0,
                planning::notice);
        return new Shape(Header.of(named ? names : cells, named), widths, input.offset(), new String(line, UTF_8));
    }

    private static void parseWidths(String text, List<Cell> names, List<Integer> widths) {
        for (String field : text.split(",", -1)) {
            Matcher match = FIELD.matcher(field.strip());
            if (!match.matches()) {
                throw WIDTHS.invalid(text, "a list such as 5,20,8 or id:5,name:20,day:8");
            }
            names.add(new Cell(Objects.toString(match.group(1), ""), false));
            widths.add(Integer.valueOf(match.group(2)));
        }
    }

    private static void deriveWidths(Planning planning, List<Cell> names, List<Integer> widths) {
        if (planning.target().isEmpty()) {
            throw new UsageException("Give the widths of the fields of " + planning.name()
                    + ", as in --from widths=id:5,name:20,day:8.");
        }
        for (Column column : planning.target()) {
            Optional<Integer> given = Optional.ofNullable(
                            planning.columnParameters().get(column.name()))
                    .flatMap(options -> options.integer(WIDTH));
            if (given.isEmpty()
                    && (column.type().kind() != Kind.TEXT || column.type().size() == DataType.ANY)) {
                throw new UsageException("The target's column " + column.name()
                        + " has no length to take for its width. Give one with --from " + column.name()
                        + ".width=N, or give them all with --from widths=.");
            }
            names.add(new Cell(column.name(), true));
            widths.add(given.orElse(column.type().size()));
        }
    }

    @Override
    public List<Column> columns(Shape file, List<Column> target) {
        return file.header().columns();
    }

    @Override
    public Layout layout(Shape file) {
        return new Layout(
                file.start(),
                1,
                "",
                Map.of(),
                Set.of(),
                new Layout.Frame(file.opening(), "", Map.of(Header.SKIP.name(), "0")));
    }

    @Override
    public Parser prepare(Shape file) {
        return new FixedParser(file.widths());
    }

    @Override
    public boolean isParserApportionable(Shape file) {
        return true;
    }
}
