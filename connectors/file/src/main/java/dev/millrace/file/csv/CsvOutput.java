package dev.millrace.file.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.file.disk.TextFile;
import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.EncodedRows;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.schema.Table;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The bytes of a delimited file that is being written: what comes before the new rows, and the rows. Threads may share it. */
public final class CsvOutput {
    private final Layout layout;
    private final long keptBytes;
    private final String opening;
    private final RowFormatter formatter;
    private final Lookalikes lookalikes;

    /** Text that is to take the place of the bytes {@code [from, to)}. */
    public record Patch(long from, long to, String text) {}

    private CsvOutput(Table table, Layout layout, long keptBytes, String opening, String lineEnd) {
        this.layout = layout;
        this.keptBytes = keptBytes;
        this.opening = opening;
        List<String> given = table.columnNames();
        int[] columns = layout.names().stream().mapToInt(given::indexOf).toArray();
        formatter = new RowFormatter(table.columns(), columns, layout.dialect().delimiter(), lineEnd);
        // Rows that are added to a file follow its ways, so only a file that is all ours can vouch for its text.
        lookalikes = new Lookalikes(keptBytes == 0 ? table.types() : List.of());
    }

    /** A new file for the table. */
    public static CsvOutput create(Path path, Table table, CsvOptions options) {
        byte delimiter = options.delimiterFor(path.toString());
        String header = Header.format(table.columnNames(), delimiter, false);
        Portion extent = new Portion(0, header.getBytes(UTF_8).length, 1);
        Portion data = new Portion(extent.to() + 1, extent.to() + 1, 2);
        boolean exact = header.equals(Header.format(table.columnNames(), delimiter, true));
        Layout layout = new Layout(
                new Dialect(delimiter, '"'),
                table.columnNames(),
                Set.of(),
                extent,
                data,
                exact,
                Tokenizer.Skipping.EMPTY_ROWS);
        return new CsvOutput(table, layout, 0, header + "\n", "\n");
    }

    /** More rows for an existing file, in its order of columns and with its delimiter and line end. */
    public static CsvOutput append(CsvTable old, Table table) {
        TextFile file = old.file();
        List<String> lacking = new ArrayList<>(table.columnNames());
        lacking.removeAll(old.names());
        if (!lacking.isEmpty()) {
            throw cannotAppend(
                    file,
                    "it has no column " + String.join(", ", lacking)
                            + ". Leave that out with --exclude-columns, or write to a new file");
        }
        if (file.isTranscoded()) {
            throw cannotAppend(file, "it is not in UTF-8. Convert it, or write to a new file");
        }
        if (old.layout().dialect().spaced()) {
            throw cannotAppend(
                    file,
                    "it has a space after each delimiter. To add rows without one, name the delimiter with --to delimiter=");
        }
        if (old.survey().whole().ending() == Survey.Ending.IN_QUOTES) {
            throw cannotAppend(file, "its last line has an unclosed quote, which would take in the new rows");
        }
        String found = CsvTable.lineEnd(file.read(old.layout().header().to(), 2), 0);
        String lineEnd = found.isEmpty() ? "\n" : found;
        byte last = file.read(file.size() - 1, 1)[0];
        return new CsvOutput(table, old.layout(), file.size(), Dialect.isLineEnd(last) ? "" : lineEnd, lineEnd);
    }

    private static MillraceException cannotAppend(TextFile file, String reason) {
        return new MillraceException("Cannot append to " + file.name() + ": " + reason + ".");
    }

    /** How many bytes of the old file come first. */
    public long keptBytes() {
        return keptBytes;
    }

    /** What comes between those and the first new row. */
    public String opening() {
        return opening;
    }

    public EncodedRows encode(Batch batch) {
        lookalikes.observe(batch);
        return formatter.format(batch);
    }

    /** The change that the header needs, if the rows turned out to be ones that only an exact file keeps. */
    public Optional<Patch> headerPatch() {
        if (layout.exact() || !(formatter.needsExactReading() || lookalikes.found())) {
            return Optional.empty();
        }
        String marked = Header.format(layout.names(), layout.dialect().delimiter(), true);
        return Optional.of(new Patch(layout.header().from(), layout.header().to(), marked));
    }
}
