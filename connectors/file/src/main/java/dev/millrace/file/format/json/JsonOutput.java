package dev.millrace.file.format.json;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.millrace.file.encode.OldContent;
import dev.millrace.file.encode.TextEncoder;
import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.internal.values.JsonText;
import dev.millrace.sdk.parser.BadInputException;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.text.TextCodec;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Writes an object for each row, on a line of its own: as JSON Lines, or in an array. */
public final class JsonOutput implements TextEncoder {
    private static final int BYTES_PER_CELL = 16;
    private static final int HEAD_BYTES = 4096;
    private static final byte[] NULL = "null".getBytes(US_ASCII);

    private final List<Column> columns;
    private final boolean lines;
    private final byte[][] keys;
    private final TextCodec[] codecs;

    public JsonOutput(Table table, boolean lines) {
        this.lines = lines;
        columns = table.columns();
        codecs = table.types().stream().map(TextCodec::of).toArray(TextCodec[]::new);
        keys = new byte[columns.size()][];
        for (int index = 0; index < keys.length; index++) {
            ByteSink key = new ByteSink(32);
            key.put(index == 0 ? '{' : ',');
            JsonText.quote(columns.get(index).name(), key);
            key.put(':');
            keys[index] = key.toArray();
        }
    }

    @Override
    public String opening() {
        return lines ? "" : "[\n";
    }

    @Override
    public String separator() {
        return lines ? "" : ",\n";
    }

    @Override
    public String closing() {
        return lines ? "" : "\n]\n";
    }

    /** A document goes in as it is written, so one that is not valid would spoil the file. */
    @Override
    public Map<Integer, String> unfit(Batch batch) {
        Map<Integer, String> unfit = new TreeMap<>();
        for (int index = 0; index < batch.width(); index++) {
            Vector values = batch.column(index);
            for (int row = 0; values.type().kind() == Kind.JSON && row < batch.size(); row++) {
                String problem = values.isNull(row)
                        ? null
                        : Documents.problem(values.bytes(), values.start(row), values.end(row));
                if (problem != null) {
                    unfit.putIfAbsent(
                            row,
                            TextCodec.reason(
                                    columns.get(index).name(),
                                    values.bytes(),
                                    values.start(row),
                                    values.end(row),
                                    "is not valid JSON: " + problem));
                }
            }
        }
        return unfit;
    }

    @Override
    public ByteSink encode(Batch batch) {
        long keyBytes =
                Stream.of(keys).mapToLong(key -> key.length + BYTES_PER_CELL).sum();
        ByteSink out = new ByteSink(Math.toIntExact(batch.dataBytes() + keyBytes * batch.size()));
        for (int row = 0; row < batch.size(); row++) {
            putRow(batch, row, out);
            if (lines) {
                out.put('\n');
            } else if (row + 1 < batch.size()) {
                out.put(separator());
            }
        }
        return out;
    }

    private void putRow(Batch batch, int row, ByteSink out) {
        for (int index = 0; index < keys.length; index++) {
            out.put(keys[index]);
            Vector values = batch.column(index);
            if (values.isNull(row)) {
                out.put(NULL);
            } else {
                putValue(values, row, codecs[index], out);
            }
        }
        out.put('}');
    }

    private static void putValue(Vector values, int row, TextCodec codec, ByteSink out) {
        if (values.type().kind() == Kind.JSON) {
            JsonText.document(values, row, out);
        } else {
            JsonText.value(values, row, codec, out);
        }
    }

    /** For more lines after those of a file. */
    public static JsonOutput append(OldContent file, Table table) {
        if (file.read(content ->
                new String(content.read(0, HEAD_BYTES), US_ASCII).stripLeading().startsWith("["))) {
            throw new BadInputException(
                    "cannot be appended to: it holds a JSON array, and not an object on each line. Write to a new file.");
        }
        return new JsonOutput(table, true);
    }
}
