package dev.millrace.app.cli;

import dev.millrace.agent.AgentListener;
import dev.millrace.agent.Task;
import dev.millrace.app.show.CaveatList;
import dev.millrace.app.show.Json;
import dev.millrace.app.terminal.Terminal;
import dev.millrace.engine.run.Report;
import dev.millrace.engine.run.Retries;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.state.Counts;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Tells how an agent's tasks are doing: nothing while they are idle, and a line now and then for each that is busy. */
final class AgentLog implements AgentListener, AutoCloseable {
    private static final long BETWEEN_LINES_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final Millrace millrace;
    private final boolean json;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final Map<String, Counts> untold = new LinkedHashMap<>();
    private final Map<String, Long> lastLines = new HashMap<>();

    AgentLog(Millrace millrace, boolean json) {
        this.millrace = millrace;
        this.json = json;
        ScheduledFuture<?> unused = timer.scheduleWithFixedDelay(() -> tell(false), 1, 1, TimeUnit.SECONDS);
    }

    @Override
    public synchronized void ran(Task task, Report report) {
        Counts counts = report.total();
        if (counts.isEventful()) {
            untold.merge(task.name(), counts, Counts::plus);
        }
        CaveatList.lines(report.caveats()).forEach(line -> notice(task, line));
        report.tables().stream()
                .flatMap(table -> table.examples().stream())
                .limit(1)
                .forEach(reject -> notice(task, "rejected " + reject));
    }

    @Override
    public void failed(Task task, Throwable failure) {
        if (json) {
            say("error", task, MillraceException.describe(failure));
        } else {
            millrace.explain(prefix(task.name()), failure);
        }
    }

    @Override
    public void recovered(Task task) {
        notice(task, "It works again.");
    }

    @Override
    public void notice(Task task, String message) {
        if (json) {
            say(message.startsWith(Retries.NOTICE) ? "warning" : levelOf(message), task, message);
        } else {
            millrace.terminal.say(prefix(task.name()) + message);
        }
    }

    /** A result, in which nothing is hidden. */
    void print(String line) {
        millrace.terminal.out().println(json ? asJson(line) : line);
        millrace.terminal.out().flush();
    }

    /** A message that is about no task. */
    static String asJson(String message) {
        return Json.text(line(levelOf(message), null, message));
    }

    @Override
    public void close() {
        timer.shutdownNow();
        tell(true);
    }

    private synchronized void tell(boolean all) {
        long now = System.nanoTime();
        PrintWriter out = millrace.terminal.out();
        untold.entrySet().removeIf(task -> {
            boolean due = all
                    || now - lastLines.getOrDefault(task.getKey(), now - BETWEEN_LINES_NANOS) >= BETWEEN_LINES_NANOS;
            if (due) {
                out.println(describe(task.getKey(), task.getValue()));
                lastLines.put(task.getKey(), now);
            }
            return due;
        });
        out.flush();
    }

    private String describe(String task, Counts counts) {
        Map<String, @Nullable Object> fields = line("info", task, FollowLog.describe(counts));
        fields.putAll(
                Json.object("written", counts.written(), "deleted", counts.deleted(), "rejected", counts.rejected()));
        return json ? Json.text(fields) : Terminal.printable(prefix(task)) + FollowLog.describe(counts);
    }

    private void say(String level, Task task, String message) {
        millrace.terminal.err().println(Json.text(line(level, task.name(), millrace.terminal.hidden(message))));
    }

    private static Map<String, @Nullable Object> line(String level, @Nullable String task, String message) {
        return Json.object(
                "time", Instant.now().truncatedTo(ChronoUnit.MILLIS), "level", level, "flow", task, "message", message);
    }

    private static String levelOf(String message) {
        return message.startsWith("error") ? "error" : message.startsWith("warning") ? "warning" : "info";
    }

    private static String prefix(String task) {
        return Instant.now().truncatedTo(ChronoUnit.SECONDS) + "  " + task + ": ";
    }
}
