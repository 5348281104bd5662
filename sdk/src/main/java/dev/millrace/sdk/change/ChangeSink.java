package dev.millrace.sdk.change;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.RawRecord;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.text.TextCodec;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Takes a source's changes, in the order of their commits. For one thread. Any call may block while the target is
 * behind, and throws once the run has stopped.
 */
public interface ChangeSink {

    /** Takes one table's changes. */
    interface TableSink {
        /**
         * Where the next row goes. Add a value to each vector, reject row {@link Batch#size} if it is unreadable, and
         * call {@link #end} instead of {@link Batch#endRow}. Ask again for each row.
         */
        Batch batch();

        /** Says that the NULL which this column has in the current row stands for the value that it had before. */
        void unchanged(int column);

        void end(Change change);

        /** Takes a row as the text of its values, and rejects it if their codecs cannot read them. */
        default void addTexts(Table shape, List<TextCodec> codecs, List<byte @Nullable []> texts, Change change) {
            Batch into = batch();
            for (int column = 0; column < texts.size(); column++) {
                byte[] text = texts.get(column);
                String problem =
                        text == null ? null : codecs.get(column).parse(text, 0, text.length, into.column(column));
                if (text == null || problem != null) {
                    into.column(column).addNull();
                }
                if (text != null && problem != null) {
                    into.reject(
                            into.size(),
                            TextCodec.reason(shape.columns().get(column).name(), text, 0, text.length, problem),
                            RawRecord.ofBytes(shape.name().name(), texts));
                }
            }
            end(change);
        }

        /** Takes whole rows, as a scan emits them, that all had one kind of change. */
        default void addAll(Batch rows, Change change) {
            Map<Integer, Batch.Rejection> rejections = rows.rejections();
            for (int row = 0; row < rows.size(); row++) {
                Batch into = batch();
                for (int column = 0; column < rows.width(); column++) {
                    into.column(column).addFrom(rows.column(column), row);
                }
                Batch.Rejection rejection = rejections.isEmpty() ? null : rejections.get(row);
                if (rejection != null) {
                    into.reject(into.size(), rejection.reason(), rejection.record());
                }
                end(change);
            }
        }
    }

    /** Always the same object for one table. */
    TableSink table(TableName table);

    /**
     * Says that a table has changed in a way that rows do not show, as by TRUNCATE. The engine loads it again, and
     * needs no more of its changes. It may throw to end the reading.
     *
     * @param reason the end of a sentence: "it was truncated"
     */
    void reload(TableName table, String reason);

    /** Says that all of a table's rows were deleted at once. As {@link #reload}, where deletes matter. */
    default void truncated(TableName table) {
        reload(table, "it was truncated");
    }

    /** Whether so much has been taken that the end of the current transaction should be marked. */
    boolean wantsMark();

    /**
     * Says that all changes up to a position have been given, and that no transaction has been given in part. Call it
     * also whenever nothing more is at hand, and at least every few seconds while there are no changes.
     *
     * @param time when the source was at that position, as nearly as is known
     */
    void mark(String position, Instant time);
}
