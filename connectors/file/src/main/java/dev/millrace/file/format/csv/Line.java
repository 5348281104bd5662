package dev.millrace.file.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.file.format.header.Cell;
import dev.millrace.file.format.header.Row;
import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.parser.Content;
import dev.millrace.sdk.parser.Input;
import dev.millrace.sdk.parser.InputState;
import dev.millrace.sdk.text.Utf8;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One of a file's first records, as objects, for working out the layout.
 *
 * @param text as it is written, without its line end
 * @param spaced whether the dialect took a space before each field, other than a quoted or an empty one
 * @param problem what keeps it from being a header, as the end of a sentence
 */
record Line(
        Row row,
        long from,
        String text,
        String lineEnd,
        long next,
        boolean spaced,
        @Nullable String problem) {
    static final int MAX_COLUMNS = 16_384;
    private static final int MOST_LINES = 100;
    private static final int FEWEST_LINES = 8;
    private static final int ENOUGH_BYTES = 16 << 10;

    /** The first records that are neither blank nor empty, from an offset that starts a line of this number. */
    static List<Line> readFirst(Content content, long start, long firstLine, Dialect dialect) {
        List<Line> lines = new ArrayList<>();
        // The wrong dialect can make one record of the whole file, which must not be an error yet.
        Input input = new Input(
                content, start, start + Batch.MAX_RECORD_BYTES, InputState.END_OF_CHUNK, ENOUGH_BYTES, () -> {});
        Tokenizer tokenizer = new Tokenizer(dialect, 64);
        long line = firstLine;
        while (lines.size() < MOST_LINES
                && (lines.size() < FEWEST_LINES || input.offset() - start <= ENOUGH_BYTES)
                && input.reserve(1)) {
            if (!tokenizer.cut(input)) {
                input.reserve(input.remaining() + 1);
            } else if (tokenizer.fields() > tokenizer.width() && tokenizer.width() < MAX_COLUMNS) {
                tokenizer = new Tokenizer(dialect, Math.min(MAX_COLUMNS, tokenizer.fields()));
            } else {
                int position = input.position();
                if (tokenizer.fields() == 0 || tokenizer.isBlank(position) || tokenizer.isEmptyRow(position)) {
                    input.consumeLine(tokenizer.end());
                } else {
                    lines.add(take(tokenizer, input, line));
                }
                line += tokenizer.lines(position);
            }
        }
        return lines;
    }

    private static Line take(Tokenizer tokenizer, Input input, long line) {
        byte[] bytes = input.bytes();
        int start = input.position();
        List<Cell> cells = new ArrayList<>();
        ByteSink value = new ByteSink(32);
        boolean spaced = true;
        for (int field = 0; field < Math.min(tokenizer.fields(), MAX_COLUMNS); field++) {
            tokenizer.unescape(field, value);
            cells.add(new Cell(value.toString(), tokenizer.isQuoted(field)));
            spaced &= field == 0
                    || tokenizer.isQuoted(field)
                    || value.size() == 0
                    || bytes[tokenizer.from(field) - 1] == ' ';
        }
        boolean flawed = tokenizer.flaw() != Tokenizer.Flaw.NONE;
        String problem = Utf8.length(bytes, start, tokenizer.end()) < 0 ? Utf8.NOT_TEXT : null;
        if (flawed) {
            problem = tokenizer.problem(start);
        } else if (tokenizer.end() == input.limit() && input.state() == InputState.END_OF_CHUNK) {
            problem = "is longer than the limit of " + (Batch.MAX_RECORD_BYTES >> 20) + " MB";
        } else if (tokenizer.fields() > MAX_COLUMNS) {
            problem = "has more than " + MAX_COLUMNS + " columns";
        }
        long from = input.offset();
        String lineEnd = input.consumeLine(tokenizer.end());
        return new Line(
                new Row(line, cells, flawed ? 0 : cells.size()),
                from,
                new String(bytes, start, tokenizer.end() - start, UTF_8),
                lineEnd,
                input.offset(),
                spaced,
                problem);
    }

    static List<Row> rows(List<Line> lines) {
        return lines.stream().map(Line::row).toList();
    }

    boolean hasPaddedField() {
        return row.cells().stream()
                .skip(1)
                .anyMatch(cell -> !cell.quoted() && cell.text().startsWith(" "));
    }
}
