package dev.millrace.file.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.millrace.file.disk.TextFile;
import dev.millrace.file.typing.Conventions;
import dev.millrace.file.typing.Evidence;
import dev.millrace.file.typing.Reading;
import dev.millrace.sdk.text.Utf8;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers evidence about a file's columns, from a sample or from every record. */
final class Inference {
    private static final int WHOLE_FILE_BYTES = 256 << 10;
    private static final int PROBES = 16;
    private static final int PROBE_BYTES = 8 << 10;
    private static final int MAX_PROBE_BYTES = 256 << 10;
    private static final int PROBE_BYTES_PER_COLUMN = 128;

    private final TextFile file;
    private final Layout layout;
    private final Conventions conventions;
    private final byte[] nullText;

    Inference(TextFile file, Layout layout, Conventions conventions, byte[] nullText) {
        this.file = file;
        this.layout = layout;
        this.conventions = conventions;
        this.nullText = nullText;
    }

    boolean sampleIsEverything() {
        return layout.data().to() - layout.data().from() <= WHOLE_FILE_BYTES;
    }

    /** Probes the start, the end and places between, without waiting for a survey. */
    List<Reading> fromSample() {
        Portion data = layout.data();
        if (sampleIsEverything()) {
            return readings(observe(data));
        }
        long length = Math.min(MAX_PROBE_BYTES, Math.max(PROBE_BYTES, PROBE_BYTES_PER_COLUMN * layout.width()));
        List<Evidence> columns = observe(data.first(2 * length));
        for (int probe = 1; probe <= PROBES; probe++) {
            long from = data.from() + (data.to() - length - data.from()) * probe / PROBES;
            Portion lines = fromNextLine(from, (int) length);
            if (lines != null) {
                merge(columns, observe(lines));
            }
        }
        return readings(columns);
    }

    /** A stretch from its first line end on, unless the next quote looks like a closing one, which puts that in a field. */
    private @Nullable Portion fromNextLine(long offset, int length) {
        String text = new String(file.read(offset, length), ISO_8859_1);
        int lineEnd = text.indexOf('\n') >= 0 ? text.indexOf('\n') : text.indexOf('\r');
        int quote = text.indexOf(layout.dialect().quote(), lineEnd);
        boolean opens = quote < 0
                || (lineEnd >= 0
                        && quote + 1 < length
                        && (endsField(text.charAt(quote - 1))
                                || layout.dialect().spaced())
                        && !endsField(text.charAt(quote + 1)));
        return lineEnd >= 0 && opens ? new Portion(offset + lineEnd + 1, offset + length, 0) : null;
    }

    private boolean endsField(char letter) {
        return letter == layout.dialect().delimiter() || Dialect.isLineEnd(letter);
    }

    List<Reading> fromAll(List<Portion> portions) {
        List<Evidence> columns = newEvidence();
        portions.parallelStream().map(this::observe).forEach(found -> {
            synchronized (columns) {
                merge(columns, found);
            }
        });
        return readings(columns);
    }

    private List<Reading> readings(List<Evidence> columns) {
        return Evidence.readings(columns, layout.dialect().delimiter() == ';');
    }

    private List<Evidence> newEvidence() {
        List<Evidence> columns = new ArrayList<>();
        for (int field = 0; field < layout.width(); field++) {
            columns.add(new Evidence(conventions));
        }
        return columns;
    }

    private static void merge(List<Evidence> columns, List<Evidence> more) {
        for (int field = 0; field < columns.size(); field++) {
            columns.get(field).add(more.get(field));
        }
    }

    private List<Evidence> observe(Portion portion) {
        List<Evidence> columns = newEvidence();
        // A last record without a line end was cut off, unless that is how the file ends.
        long cut = portion.to() == file.size() ? -1 : portion.to();
        try (Tokenizer tokenizer = layout.tokenize(file, portion)) {
            while (tokenizer.next(Integer.MAX_VALUE)) {
                for (int field = 0; field < columns.size(); field++) {
                    observe(tokenizer.block(), field, cut, columns.get(field));
                }
            }
        }
        return columns;
    }

    private void observe(Block block, int field, long cut, Evidence column) {
        for (int row = 0; row < block.size && !column.isText(); row++) {
            if (block.isWellFormed(row) && block.offsets[row] + block.lengths[row] != cut) {
                int from = block.from(row, field);
                int to = block.to(row, field);
                boolean blank = block.isBlank(from, to, nullText);
                if (block.quotesSayText(row, from, to, layout.quotesOnlyText())) {
                    column.observe(block.bytes, from, from);
                } else if (!blank && Utf8.length(block.bytes, from, to) >= 0) {
                    column.observe(block.bytes, from, to);
                }
            }
        }
    }
}
