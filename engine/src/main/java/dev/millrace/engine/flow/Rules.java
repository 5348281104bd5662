package dev.millrace.engine.flow;

import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.state.Mode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a run may do to the target.
 *
 * @param mode null for a mirror that leaves alone any rows that this flow did not put there
 * @param key empty to use the target's primary key, or else the source's
 * @param maxRejects the most rejects that one table's load may have
 */
public record Rules(
        @Nullable Mode mode, List<String> key, long maxRejects, SchemaChanges schemaChanges, boolean allowMassDelete) {

    public static final long DEFAULT_MAX_REJECTS = 1000;
    public static final Rules DEFAULT = new Rules(null, List.of(), DEFAULT_MAX_REJECTS, SchemaChanges.ADD, false);

    /** What to do when the source has a column that the target lacks, or has outgrown a column's type. */
    public enum SchemaChanges {
        ADD,
        FAIL,
        IGNORE
    }

    public Rules {
        if (maxRejects < 0) {
            throw new UsageException("--max-rejects must be 0 or more.");
        }
    }

    public Rules with(Mode newMode) {
        return new Rules(newMode, key, maxRejects, schemaChanges, allowMassDelete);
    }

    public Mode effectiveMode() {
        return mode == null ? Mode.MIRROR : mode;
    }
}
