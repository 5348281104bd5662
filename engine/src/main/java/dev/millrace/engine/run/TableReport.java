package dev.millrace.engine.run;

import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.state.Counts;
import dev.millrace.sdk.state.Reject;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a run did to one target table.
 *
 * @param examples the first few rejects
 * @param failure why it was not published, or null if it was
 */
public record TableReport(
        TableName name,
        Counts counts,
        List<Reject> examples,
        @Nullable Throwable failure) {
    private static final int EXAMPLES = 5;

    /** This and a later report on the same table as one. */
    public TableReport plus(TableReport later) {
        return new TableReport(
                name,
                counts.plus(later.counts),
                Stream.concat(examples.stream(), later.examples.stream())
                        .limit(EXAMPLES)
                        .toList(),
                later.failure == null ? failure : later.failure);
    }

    static TableReport failed(TableName name, Throwable failure) {
        return new TableReport(name, Counts.NONE, List.of(), failure);
    }
}
