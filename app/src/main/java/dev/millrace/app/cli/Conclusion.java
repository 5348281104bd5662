package dev.millrace.app.cli;

import dev.millrace.app.show.CaveatList;
import dev.millrace.app.show.Json;
import dev.millrace.app.show.JsonSummary;
import dev.millrace.engine.flow.Side;
import dev.millrace.engine.run.Following;
import dev.millrace.engine.run.Outlook;
import dev.millrace.engine.run.Report;
import dev.millrace.sdk.connector.Endpoint;
import dev.millrace.sdk.error.MillraceException;
import java.io.PrintWriter;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Shows how a run went. */
record Conclusion(
        Millrace millrace, Side target, @Nullable Endpoint state, boolean json, Supplier<@Nullable String> job) {

    /** Shows each run of a flow that follows. */
    Following.Listener listener() {
        return new Following.Listener() {
            @Override
            public void ran(Report report) {
                of(report);
            }

            @Override
            public void failed(MillraceException failure) {
                millrace.explain(failure);
            }
        };
    }

    /** Names the job that has been left running. */
    int ofDetached() {
        out().println(json ? Json.text(Json.object("job", job.get())) : job.get());
        return Exit.DONE;
    }

    /** Where results go. Rows that go to standard output have it to themselves. */
    PrintWriter out() {
        return target.endpoint().isStandardStream() ? millrace.terminal.err() : millrace.terminal.out();
    }

    /** Returns the exit status. */
    int of(Report report) {
        PrintWriter out = out();
        if (json) {
            Json.print(JsonSummary.of(report, job.get()), out);
        } else {
            Summary.print(report, true, out);
        }
        out.flush();
        if (!json) {
            CaveatList.lines(report.caveats()).forEach(millrace.terminal::say);
        }
        Summary.rejects(report, target, state).ifPresent(millrace.terminal::say);
        // One interruption is told once, however many tables it has met.
        Set<Object> told = new HashSet<>();
        int[] statuses = report.failures().stream()
                .filter(failure -> !(failure instanceof CancellationException) || told.add(CancellationException.class))
                .mapToInt(millrace::explain)
                .toArray();
        if (statuses.length == 0) {
            return report.total().rejected() > 0 ? Exit.REJECTS : Exit.DONE;
        }
        // The status for wrong usage promises that nothing was written.
        return report.tables().stream().anyMatch(table -> table.failure() == null)
                ? Exit.FAILED
                : IntStream.of(statuses).min().orElseThrow();
    }

    /** Shows what a run would do, and returns the exit status with which it would be refused, if it would. */
    int of(Outlook outlook) {
        PrintWriter out = millrace.terminal.out();
        if (json) {
            Json.print(JsonSummary.of(outlook), out);
        } else {
            OutlookText.print(outlook, out);
        }
        out.flush();
        outlook.warnings().forEach(warning -> millrace.terminal.say("warning: " + warning));
        int[] statuses = outlook.problems().stream().mapToInt(millrace::explain).toArray();
        return IntStream.of(statuses).min().orElse(Exit.DONE);
    }
}
