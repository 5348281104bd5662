package dev.millrace.file.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.file.encode.OldContent;
import dev.millrace.file.encode.TextEncoder;
import dev.millrace.file.format.header.Header;
import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.connector.Option;
import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.parser.BadInputException;
import dev.millrace.sdk.parser.Content;
import dev.millrace.sdk.parser.Input;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.text.Lines;
import dev.millrace.sdk.text.Utf8;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes delimited text: a new file, or more rows for an existing one. */
public final class CsvOutput implements TextEncoder {
    public static final List<Option> OPTIONS = CsvOptions.FOR_WRITING;

    private final CsvLayout layout;
    private final String beforeHeader;
    private final boolean spreadsheet;
    private final RowFormatter formatter;
    private final Lookalikes lookalikes;
    private final @Nullable OldContent old;

    private CsvOutput(Table table, CsvLayout layout, String beforeHeader, Options options, @Nullable OldContent old) {
        this.old = old;
        this.layout = layout;
        this.beforeHeader = beforeHeader;
        spreadsheet = options.flag(CsvOptions.SPREADSHEET).orElseThrow();
        int[] columns = layout.header().names().stream()
                .mapToInt(table.columnNames()::indexOf)
                .toArray();
        formatter = new RowFormatter(
                table.columns(),
                columns,
                layout.dialect().delimiter(),
                layout.lineEnd(),
                nullText(options, layout.dialect()),
                spreadsheet);
        // Rows that are added to a file follow its ways, so only a file that is all ours can vouch for its text.
        lookalikes = new Lookalikes(old == null && !spreadsheet ? table.types() : List.of());
    }

    private static String nullText(Options options, Dialect dialect) {
        String word = options.text(CsvOptions.NULL).orElseThrow();
        if (word.chars()
                .anyMatch(letter ->
                        letter == '"' || letter == ',' || letter == dialect.delimiter() || Lines.isBreak(letter))) {
            throw CsvOptions.NULL.invalid(word, "one word without quotes or delimiters");
        }
        return word;
    }

    /** A new file for the table. */
    public static CsvOutput create(Table table, Options options, char usualDelimiter) {
        Dialect dialect = CsvOptions.dialect(options, usualDelimiter);
        boolean spreadsheet = options.flag(CsvOptions.SPREADSHEET).orElseThrow();
        List<String> names = table.columnNames();
        String header = ExactMark.header(
                spreadsheet ? names.stream().map(Formulas::guard).toList() : names, dialect.delimiter(), false);
        boolean exact = header.equals(ExactMark.header(names, dialect.delimiter(), true));
        CsvLayout layout = new CsvLayout(
                dialect,
                new Header(names, Set.of()),
                0,
                header,
                spreadsheet ? "\r\n" : "\n",
                0,
                exact,
                exact,
                Map.of());
        // Without the mark, Excel takes UTF-8 for the system's own encoding.
        return new CsvOutput(table, layout, spreadsheet ? "\uFEFF" : "", options, null);
    }

    /** More rows for an existing file, in its order of columns and with its delimiter and line end. */
    public static CsvOutput append(OldContent file, Table table, Options options, char usualDelimiter) {
        return file.read(content -> append(content, file, table, options, usualDelimiter));
    }

    private static CsvOutput append(Content old, OldContent file, Table table, Options options, char usualDelimiter) {
        CsvLayout layout = new LayoutDetector(old, options, usualDelimiter, notice -> {}).detect(List.of());
        List<String> lacking = new ArrayList<>(table.columnNames());
        lacking.removeAll(layout.header().names());
        if (!lacking.isEmpty()) {
            throw cannotAppend("it has no column " + String.join(", ", lacking)
                    + ". Leave that out with --exclude-columns, or write to a new file");
        }
        if (layout.dialect().spaced()) {
            throw cannotAppend(
                    "it has a space after each delimiter. To add rows without one, name the delimiter with --to delimiter=");
        }
        if (endsInQuotes(old, layout)) {
            throw cannotAppend("its last line has an unclosed quote, which would take in the new rows");
        }
        byte[] titles = old.read(0, (int) layout.headerFrom());
        if (Utf8.length(titles, 0, titles.length) < 0) {
            throw cannotAppend("it is not in UTF-8. Convert it, or write to a new file");
        }
        return new CsvOutput(table, layout, new String(titles, UTF_8), options, file);
    }

    /** It also refuses text in another encoding, which UTF-8 would be mixed with. */
    private static boolean endsInQuotes(Content old, CsvLayout layout) {
        Input input = new Input(old, layout.start());
        CsvChunker chunker = new CsvChunker(layout.dialect());
        do {
            input.reserve(input.remaining() + 1);
            int from = input.position();
            chunker.process(input, input.state());
            if (Utf8.length(input.bytes(), from, input.position()) < 0) {
                throw cannotAppend("it is not in UTF-8. Convert it, or write to a new file");
            }
        } while (!input.state().isEnd());
        return input.remaining() > 0;
    }

    private static BadInputException cannotAppend(String reason) {
        return new BadInputException("cannot be appended to: " + reason + ".");
    }

    /** The header gets its mark if the rows turn out to be ones that only an exact file keeps, unless that would change what its old rows mean. */
    @Override
    public String opening() {
        boolean mark = !layout.exact()
                && !spreadsheet
                && (formatter.needsExactReading() || lookalikes.found())
                && (old == null || old.read(content -> MarkCheck.isHarmless(content, layout)));
        return beforeHeader
                + (mark
                        ? ExactMark.header(
                                layout.header().names(), layout.dialect().delimiter(), true)
                        : layout.headerText())
                + layout.lineEnd();
    }

    @Override
    public long keptFrom() {
        return layout.start();
    }

    @Override
    public String lineEnd() {
        return layout.lineEnd();
    }

    @Override
    public ByteSink encode(Batch batch) {
        lookalikes.observe(batch);
        return formatter.format(batch);
    }
}
