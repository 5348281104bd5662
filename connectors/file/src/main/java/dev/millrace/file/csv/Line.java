package dev.millrace.file.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.file.disk.TextFile;
import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.text.Utf8;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One of a file's first records, as objects, for working out the layout.
 *
 * @param extent its bytes, without the line end
 * @param rest everything after it
 * @param problem what keeps it from being a header, as the end of a sentence
 */
record Line(
        Portion extent,
        Portion rest,
        List<Cell> cells,
        Block.Flaw flaw,
        @Nullable String problem) {
    private static final int MAX_COLUMNS = 16_384;
    private static final int MOST_LINES = 100;
    private static final int FEWEST_LINES = 8;
    private static final int ENOUGH_BYTES = 16 << 10;

    /**
     * A field.
     *
     * @param spaced whether the dialect took a space before it
     */
    record Cell(String text, boolean quoted, boolean spaced) {
        boolean isFilled() {
            return quoted ? !text.isEmpty() : !text.isBlank();
        }
    }

    /** The first records of a stretch that are neither blank nor empty. */
    static List<Line> readFirst(TextFile file, Portion stretch, Dialect dialect) {
        List<Line> lines = new ArrayList<>();
        // The wrong dialect can make one record of the whole file, which must not be an error yet.
        Portion window = stretch.first(Batch.MAX_RECORD_BYTES);
        try (Tokenizer tokenizer = new Tokenizer(file, window, dialect, MAX_COLUMNS, Tokenizer.Skipping.EMPTY_ROWS)) {
            while (lines.size() < MOST_LINES && tokenizer.next(1)) {
                Portion rest = new Portion(
                        tokenizer.rest().from(), stretch.to(), tokenizer.rest().line());
                lines.add(of(tokenizer.block(), rest, rest.from() == window.to() && window.to() < stretch.to()));
                if (lines.size() >= FEWEST_LINES && rest.from() - stretch.from() > ENOUGH_BYTES) {
                    break;
                }
            }
        }
        return lines;
    }

    private static Line of(Block block, Portion rest, boolean cutShort) {
        List<Cell> cells = new ArrayList<>();
        String problem = null;
        for (int field = 0; field < Math.min(block.fieldCounts[0], MAX_COLUMNS); field++) {
            int from = block.from(0, field);
            int to = block.to(0, field);
            boolean quoted = block.isQuoted(from);
            boolean spaced = block.bytes[from - 1] == ' ';
            cells.add(new Cell(new String(block.bytes, from, to - from, UTF_8), quoted, spaced));
            problem = Utf8.length(block.bytes, from, to) < 0 ? ColumnReader.NOT_UTF8 : problem;
        }
        if (block.flaws[0] != Block.Flaw.NONE) {
            problem = block.problem(0);
        } else if (cutShort) {
            problem = "is longer than the limit of " + (Batch.MAX_RECORD_BYTES >> 20) + " MB";
        } else if (block.fieldCounts[0] > MAX_COLUMNS) {
            problem = "has more than " + MAX_COLUMNS + " columns";
        }
        Portion extent = new Portion(block.offsets[0], block.offsets[0] + block.lengths[0], block.lines[0]);
        return new Line(extent, rest, cells, block.flaws[0], problem);
    }

    /** The number of fields, or 0 if its quotes leave that open. */
    int width() {
        return flaw == Block.Flaw.NONE ? cells.size() : 0;
    }

    boolean hasPaddedField() {
        return cells.stream()
                .skip(1)
                .anyMatch(cell -> !cell.quoted() && cell.text().startsWith(" "));
    }

    /** Whether a space comes after each delimiter, other than before a quote or an empty field. */
    boolean isSpaced() {
        return cells.stream()
                .skip(1)
                .allMatch(cell -> cell.spaced() || cell.quoted() || cell.text().isEmpty());
    }

    int filled() {
        int filled = 0;
        for (Cell cell : cells) {
            filled += cell.isFilled() ? 1 : 0;
        }
        return filled;
    }
}
