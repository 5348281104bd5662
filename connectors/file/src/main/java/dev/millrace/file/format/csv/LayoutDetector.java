package dev.millrace.file.format.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.millrace.file.format.header.Header;
import dev.millrace.file.format.header.HeaderSearch;
import dev.millrace.file.format.header.Row;
import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.parser.BadInputException;
import dev.millrace.sdk.parser.Content;
import dev.millrace.sdk.parser.Input;
import dev.millrace.sdk.schema.Column;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Works out from a file's first records whatever the options leave open: the delimiter, and where the header is. */
final class LayoutDetector {
    private static final Pattern SEPARATOR_LINE =
            Pattern.compile("(?i)sep=([^\"\r\n])(?:\r\n|\r|\n).*", Pattern.DOTALL);

    private final Content content;
    private final Options options;
    private final Dialect stated;
    private final Consumer<String> notices;
    private final Map<String, String> detected = new LinkedHashMap<>();
    private long start;
    private long firstLine = 1;

    LayoutDetector(Content content, Options options, char usualDelimiter, Consumer<String> notices) {
        this.content = content;
        this.options = options;
        this.notices = notices;
        stated = CsvOptions.dialect(options, usualDelimiter);
    }

    CsvLayout detect(List<Column> target) {
        Optional<Byte> announced = announcedDelimiter();
        Optional<Integer> skip = options.integer(Header.SKIP);
        Input input = new Input(content, 0);
        firstLine += input.skipLines(Math.max(skip.orElse(0), announced.isPresent() ? 1 : 0));
        start = input.offset();
        Dialect dialect = options.text(CsvOptions.DELIMITER).isPresent()
                ? stated
                : announced
                        .map(delimiter -> stated.with(delimiter, stated.spaced()))
                        .orElseGet(this::detectDialect);
        List<Line> lines = read(dialect);
        if (lines.isEmpty()) {
            throw new BadInputException("is empty" + (firstLine > 1 ? " after the skipped lines" : "")
                    + ". Even a table with no rows needs a header, so the export may have failed.");
        }
        detected.put(CsvOptions.DELIMITER.name(), CsvOptions.spell(dialect.delimiter()));
        boolean keepsEmptyRows = options.flag(CsvOptions.EMPTY_ROWS).orElseThrow();
        if (!options.flag(Header.HEADER).orElseThrow()) {
            int width = options.integer(CsvOptions.FIELDS).orElseGet(() -> HeaderSearch.usualWidth(Line.rows(lines)));
            if (width < 1 || width > Line.MAX_COLUMNS) {
                throw CsvOptions.FIELDS.invalid(Integer.toString(width), "from 1 to " + Line.MAX_COLUMNS);
            }
            detected.put(CsvOptions.FIELDS.name(), Integer.toString(width));
            Header header = Header.missing(width, target);
            return new CsvLayout(dialect, header, start, "", "\n", start, false, keepsEmptyRows, detected);
        }
        int index = skip.isEmpty() ? HeaderSearch.find(Line.rows(lines)) : 0;
        Line header = lines.get(index);
        if (header.problem() != null) {
            throw new BadInputException(
                    "has a header on line " + header.row().line() + " that " + header.problem() + ".");
        }
        boolean exact = ExactMark.isOn(header.row().cells(), dialect.delimiter());
        if (skip.isEmpty() && (index > 0 || !exact)) {
            HeaderSearch.announce(Line.rows(lines), index, notices);
        }
        detected.put(Header.SKIP.name(), Long.toString(header.row().line() - 1));
        return new CsvLayout(
                dialect,
                Header.of(header.row().cells(), exact),
                header.from(),
                header.text(),
                header.lineEnd().isEmpty() ? "\n" : header.lineEnd(),
                header.next(),
                exact,
                exact || keepsEmptyRows,
                detected);
    }

    private List<Line> read(Dialect dialect) {
        return Line.readFirst(content, start, firstLine, dialect);
    }

    /** The delimiter in Excel's first line {@code sep=;}. */
    private Optional<Byte> announcedDelimiter() {
        Matcher match = SEPARATOR_LINE.matcher(new String(content.read(0, "sep=;\r\n".length()), ISO_8859_1));
        boolean announced =
                match.matches() && Dialect.canSeparate(match.group(1).charAt(0));
        return announced ? Optional.of((byte) match.group(1).charAt(0)) : Optional.empty();
    }

    /** Picks the delimiter under which the most records agree on a width, and among equals the widest. */
    private Dialect detectDialect() {
        Dialect best = stated;
        List<Line> bestLines = List.of();
        double bestShare = 0;
        int bestWidth = 0;
        for (byte delimiter : Dialect.USUAL_DELIMITERS.getBytes(US_ASCII)) {
            if (delimiter == stated.quote() || delimiter == stated.escape()) {
                continue;
            }
            Dialect dialect = stated.with(delimiter, stated.spaced());
            List<Line> lines = read(dialect);
            List<Row> rows = Line.rows(lines);
            int width = HeaderSearch.usualWidth(rows);
            double share = width == 1 ? 0 : (double) HeaderSearch.countOfWidth(rows, width) / rows.size();
            boolean wins = width > bestWidth || (width == bestWidth && delimiter == stated.delimiter());
            if (share > bestShare || (share == bestShare && share > 0 && wins)) {
                best = dialect;
                bestLines = lines;
                bestShare = share;
                bestWidth = width;
            }
        }
        if (options.given().containsKey(CsvOptions.SPACED.name()) || !isSpaced(best, bestLines)) {
            return best;
        }
        notices.accept(
                "left out the space that follows each delimiter. To keep it as part of the values, use --from spaced=false.");
        detected.put(CsvOptions.SPACED.name(), "true");
        return best.with(best.delimiter(), true);
    }

    /** Whether the header and all the first rows have a space after each delimiter, so that it is no part of a value. */
    private boolean isSpaced(Dialect dialect, List<Line> lines) {
        return lines.size() >= 2
                && lines.get(lines.size() - 1).hasPaddedField()
                && lines.get(HeaderSearch.find(Line.rows(lines))).hasPaddedField()
                && read(dialect.with(dialect.delimiter(), true)).stream().allMatch(Line::spaced);
    }
}
