package dev.millrace.app.console;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.millrace.agent.Steering;
import dev.millrace.agent.Task;
import dev.millrace.agent.config.Configuration;
import dev.millrace.app.monitor.Findings;
import dev.millrace.app.monitor.Health;
import dev.millrace.app.monitor.Logbook;
import dev.millrace.app.monitor.Monitor;
import dev.millrace.app.show.Json;
import dev.millrace.app.show.Shell;
import dev.millrace.engine.admin.Teardown;
import dev.millrace.engine.feed.Feeds;
import dev.millrace.engine.flow.Flow;
import dev.millrace.engine.flow.Upkeep;
import dev.millrace.engine.run.Progress;
import dev.millrace.engine.stream.Bookmark;
import dev.millrace.sdk.change.Backlog;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.state.Counts;
import io.javalin.http.ConflictResponse;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Shows the agent's tasks, and steers them. */
final class Flows {
    private final Workspace workspace;
    private final Monitor monitor;
    private final Verifier verifier;
    private final UnaryOperator<String> hiding;
    private final Commands commands;

    Flows(Workspace workspace, Verifier verifier, UnaryOperator<String> hiding, Commands commands) {
        this.commands = commands;
        this.workspace = workspace;
        this.verifier = verifier;
        this.hiding = hiding;
        monitor = workspace.monitor();
    }

    /** With the sum of their throughputs, and the worst of their lags, over time. Scheduled tasks would drown the lag of any that follow. */
    Object list(Call call) {
        List<Health> all = monitor.all();
        Map<Long, Logbook.Sample> samples = new TreeMap<>();
        boolean anyFollows = all.stream().anyMatch(task -> task.activity().follows());
        all.forEach(task -> monitor.logbook(task.task())
                .samples()
                .forEach(sample -> samples.merge(
                        sample.second(),
                        anyFollows && !task.activity().follows()
                                ? new Logbook.Sample(sample.second(), sample.rowsPerSecond(), -1)
                                : sample,
                        (one, other) -> new Logbook.Sample(
                                one.second(),
                                one.rowsPerSecond() + other.rowsPerSecond(),
                                Math.max(one.lag(), other.lag())))));
        return Json.object(
                "now",
                Instant.now(),
                "flows",
                all.stream().map(this::json).toList(),
                "samples",
                samples.values().stream().map(Logbook.Sample::json).toList());
    }

    Object show(Call call) {
        Health health = monitor.health(workspace.task(call.query("name")));
        Logbook book = monitor.logbook(health.task());
        Map<String, @Nullable Object> fields = json(health);
        MillraceException problem = health.findings().problem();
        fields.putAll(Json.object(
                "now",
                Instant.now(),
                "feed",
                Feeds.isFeed(health.task().flows().get(0), workspace.connectors()),
                "unanswered",
                problem == null ? null : hiding.apply(problem.getMessage()),
                "tables",
                health.findings().tables().stream()
                        .filter(table -> !Bookmark.isPlace(table.table()))
                        .map(table -> Json.object(
                                "name",
                                table.table(),
                                "rejects",
                                table.rejects(),
                                "published",
                                table.published() == null
                                        ? null
                                        : table.published().time()))
                        .toList(),
                "commands",
                health.task().flows().stream()
                        .map(flow -> commands.of(
                                health.task(), flow, health.activity().follows()))
                        .toList(),
                "history",
                book.events().stream().map(event -> event.json(hiding)).toList(),
                "samples",
                book.samples().stream().map(Logbook.Sample::json).toList()));
        return fields;
    }

    Object run(Call call) {
        return steer(call, "Run by hand.", Steering::runNow);
    }

    Object pause(Call call) {
        return steer(call, "Paused.", Steering::pause);
    }

    Object resume(Call call) {
        return steer(call, "Resumed.", Steering::resume);
    }

    Object refresh(Call call) {
        return steer(call, "Full refresh asked for.", Steering::fullRefresh);
    }

    Object verify(Call call) {
        return steer(call, "Verification asked for.", task -> verifier.start(task.task()));
    }

    Object remove(Call call) {
        Task task = workspace.task(call.query("name")).task();
        String name = task.name();
        workspace.change(text -> Configuration.GROUPS.stream()
                .reduce(text, (edited, group) -> edited.with(group, name, null), (one, other) -> other));
        if (workspace.tasks().stream().anyMatch(running -> running.task().name().equals(name))) {
            throw new ConflictResponse(
                    "The file has been edited, and no longer has " + name + ". Load it again first.");
        }
        monitor.forget(name);
        return Json.object(
                "name", name, "warnings", tearDown(task).stream().map(hiding).toList());
    }

    /** A source would otherwise keep changes for the task until its disk is full. It returns what is left to do. */
    private List<String> tearDown(Task task) {
        List<String> left = new ArrayList<>();
        task.flows().stream().filter(flow -> flow.upkeep().mechanism() != null).forEach(flow -> {
            try {
                new Teardown(workspace.connectors(), left::add).of(flow);
            } catch (MillraceException failure) {
                left.add("Its source may still keep changes for it. " + failure.getMessage()
                        + " To end that, run: millrace teardown " + Shell.quote(flow.source()) + " "
                        + Shell.quote(flow.target()) + " --name " + Shell.quote(requireNonNull(flow.name())));
            }
        });
        return left;
    }

    private Object steer(Call call, String what, Consumer<Steering> action) {
        Steering task = workspace.task(call.query("name"));
        action.accept(task);
        monitor.steered(task, what);
        return json(monitor.health(task));
    }

    private Map<String, @Nullable Object> json(Health health) {
        Flow flow = health.task().flows().get(0);
        Upkeep upkeep = flow.upkeep();
        Progress progress =
                verifier.progress(health.task()).orElse(health.activity().progress());
        Findings findings = health.findings();
        Counts totals = health.status().totals();
        return Json.object(
                "name",
                health.task().name(),
                "health",
                health.grade(),
                "state",
                health.status().state().name().toLowerCase(Locale.ROOT),
                "paused",
                health.paused(),
                "follows",
                health.activity().follows(),
                "verifying",
                verifier.progress(health.task()).isPresent(),
                "source",
                hiding.apply(flow.source().toString()),
                "target",
                hiding.apply(flow.target().toString()),
                "mode",
                flow.rules().effectiveMode(),
                "changes",
                upkeep.cursor() != null ? "cursor" : upkeep.mechanism(),
                "schedule",
                health.task().schedule(),
                "nextRun",
                health.status().nextRun(),
                "lastSuccess",
                health.lastSuccess(),
                "lagSeconds",
                health.lag() == null ? null : health.lag().toSeconds(),
                "failures",
                health.status().failures(),
                "error",
                health.error() == null ? null : hiding.apply(requireNonNull(health.error())),
                "rejects",
                findings.rejects(),
                "retained",
                findings.backlogs().isEmpty()
                        ? null
                        : findings.backlogs().stream().map(Backlog::held).collect(joining(", ")),
                "receipts",
                Rejects.json(findings.receipts()),
                "rowsPerSecond",
                health.rowsPerSecond(),
                "read",
                health.activity().rows(),
                "written",
                totals.written(),
                "deleted",
                totals.deleted(),
                "progress",
                progress == null ? null : json(progress));
    }

    private static Object json(Progress progress) {
        return Json.object(
                "tablesDone",
                progress.tablesDone(),
                "tables",
                progress.tables(),
                "rows",
                progress.rowsRead(),
                "active",
                progress.active().stream()
                        .map(table -> Json.object(
                                "name",
                                table.table(),
                                "rows",
                                table.rows(),
                                "estimatedRows",
                                table.estimatedRows(),
                                "publishing",
                                table.staged()))
                        .toList());
    }
}
