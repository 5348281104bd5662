package dev.millrace.engine.stream.apply;

import dev.millrace.engine.plan.TablePlan;
import dev.millrace.engine.stream.gather.Segment;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.state.Checkpoint;
import dev.millrace.sdk.state.Claim;
import dev.millrace.sdk.state.Counts;
import dev.millrace.sdk.state.Published;

/** The flow's state, as applying changes needs it. */
public interface Books {
    /** The claim on the flow's position, which fences every commit. */
    Claim claim();

    /** Claims a table anew. A replay of its rejects may have had it since the last time. */
    Claim claim(TableName table);

    /** Whether a table had rejects when the position was claimed. */
    boolean hasRejects(TableName table);

    /** What to record for a table that is in step. */
    Published published(TablePlan plan, Counts counts, String identity);

    /** What to record to move the flow's position. */
    Checkpoint checkpoint(Segment.Mark mark);
}
