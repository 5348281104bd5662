package dev.millrace.app.cli;

import dev.millrace.agent.AgentListener;
import dev.millrace.agent.Task;
import dev.millrace.app.terminal.Terminal;
import dev.millrace.engine.run.Report;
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

/** Tells how an agent's tasks are doing: nothing while they are idle, and a line now and then for each that is busy. */
final class AgentLog implements AgentListener, AutoCloseable {
    private static final long BETWEEN_LINES_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final Millrace millrace;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final Map<String, Counts> untold = new LinkedHashMap<>();
    private final Map<String, Long> lastLines = new HashMap<>();

    AgentLog(Millrace millrace) {
        this.millrace = millrace;
        ScheduledFuture<?> unused = timer.scheduleWithFixedDelay(() -> tell(false), 1, 1, TimeUnit.SECONDS);
    }

    @Override
    public synchronized void ran(Task task, Report report) {
        Counts counts = report.total();
        if (counts.written() + counts.deleted() + counts.rejected() > 0) {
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
        millrace.explain(prefix(task.name()), failure);
    }

    @Override
    public void recovered(Task task) {
        notice(task, "It works again.");
    }

    @Override
    public void notice(Task task, String message) {
        millrace.terminal.say(prefix(task.name()) + message);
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
                out.println(Terminal.printable(prefix(task.getKey())) + FollowLog.describe(task.getValue()));
                lastLines.put(task.getKey(), now);
            }
            return due;
        });
        out.flush();
    }

    private static String prefix(String task) {
        return Instant.now().truncatedTo(ChronoUnit.SECONDS) + "  " + task + ": ";
    }
}
