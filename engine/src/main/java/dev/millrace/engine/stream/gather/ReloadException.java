package dev.millrace.engine.stream.gather;

import dev.millrace.sdk.schema.TableName;
import java.util.Map;

/** Some tables cannot be kept in step by changes, and must be loaded again. */
public final class ReloadException extends RuntimeException {
    private final transient Map<TableName, String> reasons;

    /** Takes, by the target's name for each table, the end of a sentence. */
    public ReloadException(Map<TableName, String> reasons) {
        super(reasons.toString());
        this.reasons = Map.copyOf(reasons);
    }

    public Map<TableName, String> reasons() {
        return reasons;
    }
}
