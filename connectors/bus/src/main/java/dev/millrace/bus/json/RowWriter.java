package dev.millrace.bus.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.internal.values.JsonText;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.text.TextCodec;
import java.util.ArrayList;
import java.util.List;

/** Writes rows as JSON objects. Threads may share it. */
public final class RowWriter {
    private static final byte[] NULL = "null".getBytes(UTF_8);

    private final List<byte[]> names = new ArrayList<>();
    private final List<TextCodec> codecs;
    private final boolean exact;

    /** One that is {@code exact} writes a document as a string, which keeps JSON's null apart from SQL's. */
    public RowWriter(List<Column> columns, boolean exact) {
        this.exact = exact;
        codecs = columns.stream().map(column -> TextCodec.of(column.type())).toList();
        for (Column column : columns) {
            ByteSink name = new ByteSink(32);
            JsonText.quote(column.name(), name);
            name.put(':');
            names.add(name.toArray());
        }
    }

    /** Leaves out the batch's unchanged columns. */
    public void write(Batch batch, int row, ByteSink out) {
        int start = out.size();
        for (int column = 0; column < names.size(); column++) {
            if (!batch.unchanged().isEmpty() && batch.unchanged().contains(column)) {
                continue;
            }
            out.put(out.size() == start ? '{' : ',');
            out.put(names.get(column));
            Vector values = batch.column(column);
            if (values.isNull(row)) {
                out.put(NULL);
            } else if (exact && values.type().kind() == Kind.JSON) {
                JsonText.quote(values.bytes(), values.start(row), values.end(row), out);
            } else {
                JsonText.value(values, row, codecs.get(column), out);
            }
        }
        out.put('}');
    }
}
