package dev.millrace.file.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.millrace.file.disk.TextFile;
import dev.millrace.file.typing.Conventions;
import dev.millrace.file.typing.Notation;
import dev.millrace.file.typing.Reading;
import dev.millrace.file.typing.ValueReader;
import dev.millrace.sdk.batch.RawRecord;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.Typing;
import dev.millrace.sdk.source.Scan;
import dev.millrace.sdk.source.ScanRequest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One version of a delimited file, as a table. Everything about it is found once, when first needed. Threads may share it. */
public final class CsvTable implements AutoCloseable {
    /** The size of split that suits the engine. */
    public static final long SPLIT_BYTES = 8 << 20;

    private final TextFile file;
    private final long splitBytes;
    private final Consumer<String> notices;
    private final Layout layout;
    private final Conventions conventions;
    private final byte[] nullText;

    private final RunningSurvey survey;

    private @Nullable List<Reading> readings;
    private boolean inferredFromAll;
    private volatile boolean sampleFailed;

    private CsvTable(TextFile file, CsvOptions options, long splitBytes, Consumer<String> notices) {
        this.file = file;
        this.splitBytes = splitBytes;
        this.notices = notices;
        layout = new LayoutDetector(file, options, notices).detect();
        conventions = layout.exact() ? options.conventions().asStandard() : options.conventions();
        survey = new RunningSurvey(file, layout, splitBytes);
        nullText = options.nullText().getBytes(UTF_8);
    }

    /** Opens a file and reads its header. */
    public static CsvTable open(Path path, CsvOptions options, long splitBytes, Consumer<String> notices) {
        TextFile file = new TextFile(path, options.encoding());
        try {
            return new CsvTable(file, options, splitBytes, notices);
        } catch (RuntimeException failure) {
            file.close();
            throw failure;
        }
    }

    public List<String> names() {
        return layout.names();
    }

    public boolean hasRows() {
        try (Tokenizer tokenizer = layout.tokenize(file, layout.data())) {
            return tokenizer.next(1);
        }
    }

    /** Counts the records, which takes a pass over the file. */
    public long countRows() {
        return survey.whole().records();
    }

    RunningSurvey survey() {
        return survey;
    }

    /** The columns, with types from a sample, or from every value once a scan has proved the sample wrong. */
    public List<Column> columns() {
        List<Reading> found = readings();
        List<Column> columns = new ArrayList<>();
        for (int field = 0; field < found.size(); field++) {
            Reading reading = found.get(field);
            if (!isVoid(field, reading)) {
                columns.add(new Column(names().get(field), reading.type(), reading.typing()));
                announce(names().get(field), reading);
            }
        }
        return columns;
    }

    private synchronized List<Reading> readings() {
        Inference inference = new Inference(file, layout, conventions, nullText);
        if (readings == null) {
            readings = inference.fromSample();
            inferredFromAll = inference.sampleIsEverything();
            // The one row that tells day from month, or that a column is not void, may be anywhere.
            for (int field = 0; field < readings.size(); field++) {
                if (readings.get(field).rivals().size() > 1 || isVoid(field, readings.get(field))) {
                    distrustSample();
                }
            }
        }
        if (sampleFailed && !inferredFromAll) {
            readings = inference.fromAll(survey.whole().portions());
            inferredFromAll = true;
        }
        return readings;
    }

    /** A field with neither a name nor a value is no column. A delimiter at the end of every line makes one. */
    private boolean isVoid(int field, Reading reading) {
        return reading.typing() == Typing.UNKNOWN && layout.unnamed().contains(field);
    }

    void distrustSample() {
        sampleFailed = true;
    }

    private void announce(String column, Reading reading) {
        Notation notation = reading.notation();
        if (notation != null && !conventions.isChosen(notation)) {
            notice("read " + column + " with \"" + notation.setting()
                    + "\", the only notation that its values fit. To keep"
                    + " them as written, declare the column as text.");
        } else if (!reading.rivals().isEmpty()) {
            notice("the values of " + column
                    + " can be read in more than one way, so they count as text. To settle it, use "
                    + reading.rivals().stream()
                            .map(rival -> "--from " + rival.setting())
                            .collect(joining(" or ")));
        }
    }

    void notice(String message) {
        notices.accept(file.name() + ": " + message);
    }

    public Scan scan(ScanRequest request) {
        Remainder remainder =
                request.loaded().isEmpty() ? null : Remainder.of(file, layout, survey, request.loaded(), splitBytes);
        return new CsvScan(this, request, readings(), remainder);
    }

    ColumnReader reader(Column column, int field, Reading reading) {
        return new ColumnReader(
                column, field, new ValueReader(column, reading, conventions), nullText, layout.quotesOnlyText());
    }

    /** A record as the file has it. The block's own bytes will not do, since they have been unquoted. */
    RawRecord raw(Block block, int row) {
        int length = block.lengths[row];
        byte[] bytes = file.read(block.offsets[row], length + "\r\n".length());
        return new RawRecord(
                file.name(),
                block.lines[row],
                block.offsets[row],
                Arrays.copyOf(bytes, length),
                lineEnd(bytes, length));
    }

    /** The line end that starts at an index, or the empty string if there is none. */
    static String lineEnd(byte[] bytes, int at) {
        if (at >= bytes.length || !Dialect.isLineEnd(bytes[at])) {
            return "";
        }
        return bytes[at] == '\n' ? "\n" : at + 1 < bytes.length && bytes[at + 1] == '\n' ? "\r\n" : "\r";
    }

    TextFile file() {
        return file;
    }

    Layout layout() {
        return layout;
    }

    /** Makes reading fail soon, in every thread. */
    public void cancel() {
        file.cancel();
    }

    @Override
    public void close() {
        file.close();
    }
}
