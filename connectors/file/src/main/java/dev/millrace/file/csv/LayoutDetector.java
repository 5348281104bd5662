package dev.millrace.file.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.millrace.file.disk.TextFile;
import dev.millrace.sdk.error.MillraceException;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Works out from a file's first records whatever the options leave open: the delimiter, and where the header is. */
final class LayoutDetector {
    private static final Pattern SEPARATOR_LINE =
            Pattern.compile("(?i)sep=([^\"\r\n])(?:\r\n|\r|\n).*", Pattern.DOTALL);

    private final TextFile file;
    private final CsvOptions options;
    private final Consumer<String> notices;

    LayoutDetector(TextFile file, CsvOptions options, Consumer<String> notices) {
        this.file = file;
        this.options = options;
        this.notices = notices;
    }

    Layout detect() {
        Portion all = new Portion(file.start(), file.size(), 1);
        Byte announced = announcedDelimiter();
        Integer skip = options.skip();
        Portion table = skipLines(all, Math.max(skip == null ? 0 : skip, announced == null ? 0 : 1));
        Byte known = options.delimiter() != null ? options.delimiter() : announced;
        Dialect dialect = known != null ? new Dialect(known, options.quote()) : detectDialect(table);
        List<Line> lines = Line.readFirst(file, table, dialect);
        if (known == null && isSpaced(table, dialect, lines)) {
            dialect = new Dialect(dialect.delimiter(), dialect.quote(), true);
            lines = Line.readFirst(file, table, dialect);
            notices.accept(file.name() + ": left out the space that follows each delimiter. To keep it as part of the"
                    + " values, name the delimiter with the delimiter option.");
        }
        if (lines.isEmpty()) {
            throw new MillraceException(file.name() + " is empty" + (table.line() > 1 ? " after the skipped lines" : "")
                    + ". Even a table with no rows needs a header, so the export may have failed.");
        }
        if (!options.header()) {
            List<String> names = IntStream.range(0, lines.get(0).cells().size())
                    .mapToObj(Header::unnamed)
                    .toList();
            return new Layout(dialect, names, Set.of(), table.first(0), table, false, skipping(names, false));
        }
        int index = skip == null ? findHeader(lines) : 0;
        Line header = lines.get(index);
        if (header.problem() != null) {
            throw new MillraceException("The header on line " + header.extent().line() + " of " + file.name() + " "
                    + header.problem() + ".");
        }
        boolean exact = Header.isMarkedExact(header.cells(), dialect.delimiter());
        if (skip == null && (index > 0 || !exact)) {
            announceDoubts(lines, index);
        }
        List<String> names = Header.names(header.cells());
        return new Layout(
                dialect,
                names,
                Header.unnamedFields(header.cells()),
                header.extent(),
                header.rest(),
                exact,
                skipping(names, exact));
    }

    private Tokenizer.Skipping skipping(List<String> names, boolean exact) {
        if (names.size() == 1) {
            return Tokenizer.Skipping.NOTHING;
        }
        return exact || options.emptyRows() ? Tokenizer.Skipping.BLANK_LINES : Tokenizer.Skipping.EMPTY_ROWS;
    }

    private void announceDoubts(List<Line> lines, int index) {
        String took = file.name() + ": took line " + lines.get(index).extent().line() + " as the header, ";
        if (index > 0) {
            notices.accept(
                    took
                            + "and what is above it as a title. If that is wrong, say how many lines to skip, as in --from skip=0.");
        }
        if (!Header.isPlausible(lines.get(index).cells())) {
            notices.accept(took + "though it looks like data. If the file has no header, use --from header=false.");
        } else if (isLoneHeading(lines, index + 1)) {
            notices.accept(took + "and the next as data, though it looks like names or units. To make that the header,"
                    + " use --from skip=" + (lines.get(index + 1).extent().line() - 1) + ".");
        }
    }

    /** Whether a line has only words, unlike every line after it. */
    private static boolean isLoneHeading(List<Line> lines, int index) {
        for (int later = index + 1; later < lines.size(); later++) {
            if (Header.isPlausible(lines.get(later).cells())) {
                return false;
            }
        }
        return index + 1 < lines.size() && Header.isPlausible(lines.get(index).cells());
    }

    /** The delimiter in Excel's first line {@code sep=;}. */
    private @Nullable Byte announcedDelimiter() {
        Matcher match = SEPARATOR_LINE.matcher(new String(file.read(file.start(), "sep=;\r\n".length()), ISO_8859_1));
        boolean announced =
                match.matches() && Dialect.canSeparate(match.group(1).charAt(0));
        return announced ? Byte.valueOf((byte) match.group(1).charAt(0)) : null;
    }

    private Portion skipLines(Portion stretch, int count) {
        Dialect lines = new Dialect((byte) ',', Dialect.NO_QUOTE);
        try (Tokenizer tokenizer = new Tokenizer(file, stretch, lines, 1, Tokenizer.Skipping.NOTHING)) {
            int left = count;
            while (left > 0 && tokenizer.next(left)) {
                left -= tokenizer.block().size;
            }
            return tokenizer.rest();
        }
    }

    /** Picks the delimiter under which the most records agree on a width, and among equals the widest. */
    private Dialect detectDialect(Portion table) {
        byte usual = options.delimiterFor(file.name());
        Dialect best = new Dialect(usual, options.quote());
        double bestShare = 0;
        int bestWidth = 0;
        for (byte delimiter : Dialect.USUAL_DELIMITERS.getBytes(US_ASCII)) {
            if (delimiter == options.quote()) {
                continue;
            }
            Dialect dialect = new Dialect(delimiter, options.quote());
            List<Line> lines = Line.readFirst(file, table, dialect);
            int width = usualWidth(lines);
            double share = width == 1 ? 0 : (double) countOfWidth(lines, width) / lines.size();
            boolean wins = width > bestWidth || (width == bestWidth && delimiter == usual);
            if (share > bestShare || (share == bestShare && share > 0 && wins)) {
                best = dialect;
                bestShare = share;
                bestWidth = width;
            }
        }
        return best;
    }

    /** Whether the header and all the first rows have a space after each delimiter, so that it is no part of a value. */
    private boolean isSpaced(Portion table, Dialect dialect, List<Line> lines) {
        if (lines.size() < 2
                || !lines.get(lines.size() - 1).hasPaddedField()
                || !lines.get(findHeader(lines)).hasPaddedField()) {
            return false;
        }
        return Line.readFirst(file, table, new Dialect(dialect.delimiter(), dialect.quote(), true)).stream()
                .allMatch(Line::isSpaced);
    }

    /** The commonest width above 1. A delimiter that neither the first record nor half of all records have gives 1. */
    private static int usualWidth(List<Line> lines) {
        int usual = 1;
        int most = 0;
        for (Line line : lines) {
            if (line.width() > 1 && line.width() != usual && countOfWidth(lines, line.width()) > most) {
                usual = line.width();
                most = countOfWidth(lines, usual);
            }
        }
        boolean widespread = most > 1
                && (2 * most >= lines.size() || lines.get(lines.size() - 1).width() > 2);
        return usual > 1 && (lines.get(0).width() > 1 || widespread) ? usual : 1;
    }

    private static int countOfWidth(List<Line> lines, int width) {
        int count = 0;
        for (Line line : lines) {
            count += line.width() == width ? 1 : 0;
        }
        return count;
    }

    /** Passes over titles, which fill few of the table's cells, but never so far as to make names out of data. */
    private static int findHeader(List<Line> lines) {
        int full = 0;
        for (Line line : lines) {
            full = Math.max(full, line.filled());
        }
        full = Math.min(full, usualWidth(lines));
        int index = 0;
        while (full > 1 && isTitle(lines.get(index), full)) {
            index++;
        }
        if (Header.isPlausible(lines.get(index).cells())) {
            return index;
        }
        for (int earlier = 0; earlier < index; earlier++) {
            if (lines.get(earlier).filled() > 1) {
                return earlier;
            }
        }
        return 0;
    }

    private static boolean isTitle(Line line, int full) {
        // One name for two columns is a header if it is the first that has none, or the second is named "".
        boolean halfNamed = line.width() == 2
                && (!line.cells().get(0).isFilled() || line.cells().get(1).quoted());
        return 2 * line.filled() <= full && !halfNamed;
    }
}
