package dev.millrace.sql.mysql.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.RawRecord;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.text.Ascii;
import dev.millrace.sdk.text.TextCodec;
import dev.millrace.sdk.text.Utf8;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Adds one row's values to a batch, and rejects the row for those that cannot be read. Scans and the binlog both end here. For one thread. */
public final class RowValues {
    private final String origin;
    private final List<Column> columns;
    private final Map<Integer, byte[]> unreadable = new HashMap<>();
    private @Nullable String problem;

    public RowValues(String origin, List<Column> columns) {
        this.origin = origin;
        this.columns = columns;
    }

    /** Adds a whole number, which is unsigned if it is for a column of decimals. */
    public static void addInteger(long value, Vector out) {
        if (out.type().kind() != Kind.DECIMAL) {
            out.addLong(value);
            return;
        }
        // The last digit is written apart, so that the rest fits a long.
        if (value < 0 || value > 9) {
            Ascii.putDigits(Long.divideUnsigned(value, 10), 1, out.data());
        }
        out.data().put('0' + (int) Long.remainderUnsigned(value, 10));
        out.endBytes();
    }

    /** Adds UTF-8. Text that could not be converted comes as the byte FF, and then its own bytes. */
    public void addText(int column, byte[] text, int from, int to, Vector out) {
        if (Utf8.length(text, from, to) >= 0) {
            out.addBytes(text, from, to);
        } else {
            refuse(
                    column,
                    Arrays.copyOfRange(text, text[from] == (byte) 0xFF ? from + 1 : from, to),
                    "has bytes that are no characters, or do not come back the same from Unicode",
                    out);
        }
    }

    /** Takes what a reader has just answered. */
    public void check(int column, TemporalReader reader, @Nullable String wrong, Vector out) {
        if (wrong != null) {
            refuse(column, reader.lastText(), wrong, out);
        }
    }

    /** Adds NULL in place of a value, given what is wrong with it as the end of a sentence. */
    public void refuse(int column, byte[] text, String wrong, Vector out) {
        out.addNull();
        unreadable.put(column, text);
        if (problem == null) {
            problem = TextCodec.reason(columns.get(column).name(), text, 0, text.length, wrong);
        }
    }

    /** Follows a row's last value, before the row is counted. */
    public void finish(Batch batch) {
        if (problem != null) {
            batch.reject(batch.size(), problem, raw(batch));
            problem = null;
            unreadable.clear();
        }
    }

    /** The current row, with the values that could not be read as they are. */
    private RawRecord raw(Batch batch) {
        List<byte @Nullable []> values = new ArrayList<>();
        for (int index = 0; index < columns.size(); index++) {
            String text = TextCodec.text(batch.column(index), batch.size());
            values.add(text == null ? unreadable.get(index) : text.getBytes(UTF_8));
        }
        return RawRecord.ofBytes(origin, values);
    }
}
