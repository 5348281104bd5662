package dev.millrace.agent;

import dev.millrace.engine.run.Report;
import dev.millrace.sdk.state.Counts;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How a task is doing.
 *
 * @param totals since the agent started
 * @param failures how many runs in a row have failed
 * @param error why the last of them did
 * @param nextRun null unless it is waiting
 */
public record TaskStatus(
        String name,
        State state,
        Counts totals,
        @Nullable Instant lastSuccess,
        int failures,
        @Nullable String error,
        @Nullable Instant nextRun) {
    /** What a task is at. */
    public enum State {
        WAITING,
        RUNNING,
        /** It has failed, and waits to try again. */
        BACKING_OFF,
        /** It runs only when it is told to. */
        PAUSED,
        STOPPED
    }

    TaskStatus in(State newState, @Nullable Instant next) {
        return new TaskStatus(name, newState, totals, lastSuccess, failures, error, next);
    }

    TaskStatus after(Report report, boolean succeeded) {
        return new TaskStatus(
                name,
                state,
                totals.plus(report.total()),
                succeeded ? Instant.now() : lastSuccess,
                succeeded ? 0 : failures,
                succeeded ? null : error,
                nextRun);
    }

    TaskStatus recovered(@Nullable Instant success) {
        return new TaskStatus(name, state, totals, success, 0, null, nextRun);
    }

    TaskStatus failing(String reason) {
        return new TaskStatus(name, state, totals, lastSuccess, failures + 1, reason, nextRun);
    }
}
