package dev.millrace.engine.run;

import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.state.Mode;
import java.util.List;
import java.util.Locale;

/**
 * What a run would do.
 *
 * @param statements the definitions that it would run, under the tables' own names
 *
 * @param problems what would make it refuse or fail
 * @param warnings what may cost rows or time
 */
public record Outlook(
        List<Entry> tables,
        List<String> statements,
        Caveats caveats,
        List<MillraceException> problems,
        List<String> warnings) {
    /** What would be done to a table's definition. */
    public enum Action {
        CREATE,
        ALTER,
        REFRESH;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * One table of the plan.
     *
     * @param estimatedRows 0 if unknown
     */
    public record Entry(
            TableName source, TableName name, Action action, Mode mode, List<String> key, long estimatedRows) {}
}
