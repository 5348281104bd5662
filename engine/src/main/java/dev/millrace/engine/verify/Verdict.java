package dev.millrace.engine.verify;

import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.source.Selection;
import dev.millrace.sdk.state.Deletes;
import dev.millrace.sdk.state.Mode;
import java.util.List;

/** How one target table compares with its source. */
public sealed interface Verdict {
    Selection selection();

    TableName name();

    boolean isEqual();

    /** A table that could not be compared. */
    record Failed(Selection selection, TableName name, Throwable failure) implements Verdict {
        @Override
        public boolean isEqual() {
            return false;
        }
    }

    /**
     * A table that was compared.
     *
     * @param exists whether the target has it
     * @param missingColumns those that the target lacks; rows are compared by the others
     * @param deletes soft if the table marks its deleted rows, so that a repair must too
     */
    record Compared(
            Selection selection,
            TableName name,
            Mode mode,
            boolean exists,
            List<String> missingColumns,
            Differences rows,
            Deletes deletes)
            implements Verdict {
        @Override
        public boolean isEqual() {
            return exists && missingColumns.isEmpty() && rows.flaws().isEmpty();
        }
    }
}
