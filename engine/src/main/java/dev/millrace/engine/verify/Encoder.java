package dev.millrace.engine.verify;

import dev.millrace.engine.verify.value.Cells;
import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.RawRecord;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.state.Reject;
import java.util.Map;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Writes the rows of one batch as bytes, one at a time: first its key, and then what else is wanted. */
final class Encoder {
    private final Feed feed;
    private final Batch batch;
    private final Vector[] values;
    private final int keyWidth;
    private final Map<Integer, Batch.Rejection> rejections;
    private final CRC32C checksum = new CRC32C();

    Encoder(Feed feed, Batch batch, Vector[] values) {
        this.feed = feed;
        this.batch = batch;
        this.values = values;
        keyWidth = feed.layout().keyWidth();
        rejections = batch.rejections();
    }

    /** Writes a row's key, and returns a number that is the same for all rows with that key. */
    int putKey(int row, ByteSink out) {
        int start = out.size();
        put(row, 0, keyWidth, out);
        checksum.reset();
        checksum.update(out.array(), start, out.size() - start);
        return (int) checksum.getValue();
    }

    void putOthers(int row, ByteSink out) {
        put(row, keyWidth, values.length, out);
    }

    /** Why a source's row would be rejected, or a target's is unreadable. */
    @Nullable
    String problem(int row) {
        Batch.Rejection rejection = rejections.isEmpty() ? null : rejections.get(row);
        if (rejection == null) {
            return null;
        }
        RawRecord record = rejection.record();
        return record == null || record.line() == 0
                ? rejection.reason()
                : new Reject(record, null, rejection.reason(), "").toString();
    }

    /** Completes the bytes of an {@link Entry}, whose key has been written. */
    byte[] entry(int row, ByteSink out) {
        out.put(feed.isTarget() && feed.layout().onePerKey() ? 1 : 0);
        putOthers(row, out);
        Cells.putText(problem(row), out);
        out.put(feed.isTarget() ? 1 : 0);
        Cells.putLong(batch.locator(row), out);
        for (int column : feed.carried()) {
            Cells.put(batch.column(column), row, out);
        }
        return out.toArray();
    }

    private void put(int row, int from, int to, ByteSink out) {
        for (int column = from; column < to; column++) {
            Cells.put(values[column], row, out);
        }
    }
}
