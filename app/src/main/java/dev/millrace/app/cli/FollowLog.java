package dev.millrace.app.cli;

import dev.millrace.app.show.CaveatList;
import dev.millrace.app.show.Json;
import dev.millrace.app.show.JsonSummary;
import dev.millrace.app.terminal.Figures;
import dev.millrace.app.terminal.Terminal;
import dev.millrace.engine.run.Following;
import dev.millrace.engine.run.Report;
import dev.millrace.engine.run.TableReport;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.state.Counts;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Tells how a flow that follows changes is doing: nothing while it is idle, a line now and then while it is busy, and the
 * totals when it is closed. In JSON each line is an object with what has happened since the one before.
 */
final class FollowLog implements Following.Listener, AutoCloseable {
    private static final Duration BETWEEN_LINES = Duration.ofSeconds(10);

    private final Conclusion conclusion;
    private final Terminal terminal;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final long start = System.nanoTime();
    private final Map<TableName, Counts> totals = new LinkedHashMap<>();
    private final Map<TableName, Counts> untold = new LinkedHashMap<>();
    private final List<TableReport> examples = new ArrayList<>();
    private long lastLine = start;
    private boolean hasSpoken;

    FollowLog(Conclusion conclusion) {
        this.conclusion = conclusion;
        terminal = conclusion.millrace().terminal;
        ScheduledFuture<?> unused = timer.scheduleWithFixedDelay(this::tellIfDue, 200, 200, TimeUnit.MILLISECONDS);
    }

    @Override
    public synchronized void ran(Report report) {
        for (TableReport table : report.tables()) {
            Counts counts = table.counts();
            if (table.failure() == null) {
                totals.merge(table.name(), counts, Counts::plus);
            }
            if (counts.isEventful()) {
                untold.merge(table.name(), counts, Counts::plus);
            }
            if (!table.examples().isEmpty() && examples.size() < Summary.EXAMPLES) {
                examples.add(new TableReport(table.name(), Counts.NONE, table.examples(), null));
            }
        }
        CaveatList.lines(report.caveats()).forEach(terminal::say);
        report.failures().forEach(conclusion.millrace()::explain);
    }

    @Override
    public void failed(MillraceException failure) {
        conclusion.millrace().explain(failure);
    }

    @Override
    public synchronized void close() {
        timer.shutdownNow();
        tell();
        if (!conclusion.json() && !totals.isEmpty()) {
            Summary.print(report(totals, start), false, conclusion.out());
        }
        conclusion.out().flush();
    }

    static String describe(Counts counts) {
        return Figures.count(counts.written()) + " written, " + Figures.count(counts.deleted()) + " deleted"
                + (counts.rejected() > 0 ? ", " + Figures.count(counts.rejected()) + " rejected" : "");
    }

    private synchronized void tellIfDue() {
        if (!hasSpoken || System.nanoTime() - lastLine >= BETWEEN_LINES.toNanos()) {
            tell();
        }
    }

    private void tell() {
        if (untold.isEmpty()) {
            return;
        }
        Report news = report(untold, lastLine);
        Counts sum = news.total();
        PrintWriter out = conclusion.out();
        if (conclusion.json()) {
            Json.print(JsonSummary.of(news, conclusion.job().get()), out);
        } else {
            out.println(Instant.now().truncatedTo(ChronoUnit.SECONDS) + "  "
                    + Terminal.printable(
                            untold.size() == 1
                                    ? news.tables().get(0).name().toString()
                                    : Figures.count(untold.size(), "table"))
                    + ": " + describe(sum));
        }
        out.flush();
        Summary.rejects(
                        new Report(
                                Stream.concat(news.tables().stream(), examples.stream())
                                        .toList(),
                                Duration.ZERO),
                        conclusion.target(),
                        conclusion.state())
                .ifPresent(terminal::say);
        untold.clear();
        examples.clear();
        lastLine = System.nanoTime();
        hasSpoken = true;
    }

    private static Report report(Map<TableName, Counts> counts, long since) {
        return new Report(
                counts.entrySet().stream()
                        .map(table -> new TableReport(table.getKey(), table.getValue(), List.of(), null))
                        .toList(),
                Duration.ofNanos(System.nanoTime() - since));
    }
}
