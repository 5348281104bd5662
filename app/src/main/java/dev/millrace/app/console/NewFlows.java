package dev.millrace.app.console;

import dev.millrace.agent.Task;
import dev.millrace.agent.config.ConfigText;
import dev.millrace.agent.config.Configuration;
import dev.millrace.agent.config.Secrets;
import dev.millrace.app.show.CaveatList;
import dev.millrace.app.show.Json;
import dev.millrace.app.show.JsonSummary;
import dev.millrace.code.protocol.Packet;
import dev.millrace.engine.feed.Feeds;
import dev.millrace.engine.flow.Flow;
import dev.millrace.engine.run.Outlook;
import dev.millrace.engine.start.Replications;
import dev.millrace.sdk.state.Mode;
import io.javalin.http.ConflictResponse;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Plans a flow between two connections, and adds it to the file. */
record NewFlows(Workspace workspace, UnaryOperator<String> hiding, Commands commands) {
    private static final List<String> TEXTS =
            List.of("into", "where", "mode", "cursor", "changes", "interval", "cron", "timezone");

    /** It changes nothing. A feed has no plan, since what it brings is known only by taking it. */
    Object plan(Call call) {
        Packet form = call.body();
        Task task = taskIn(added(workspace.current(), form), form);
        Flow flow = task.flows().get(0);
        boolean feed = Feeds.isFeed(flow, workspace.connectors());
        Outlook outlook = feed
                ? null
                : Replications.once(flow, workspace.connectors(), notice -> {}).foresee();
        return Json.object(
                "command",
                commands.of(task, flow, task.follows()),
                "plan",
                outlook == null
                        ? null
                        : Json.object(
                                "tables",
                                JsonSummary.tables(outlook),
                                "statements",
                                outlook.statements(),
                                "caveats",
                                CaveatList.lines(outlook.caveats()),
                                "warnings",
                                outlook.warnings().stream().map(hiding).toList(),
                                "problems",
                                Stream.concat(
                                                outlook.problems().stream()
                                                        .map(problem -> hiding.apply(problem.getMessage())),
                                                doubling(flow, outlook))
                                        .toList()));
    }

    Object save(Call call) {
        Packet form = call.body();
        workspace.change(text -> added(text, form));
        return Json.object("name", form.text("name"));
    }

    /** One run of such a flow is fine, but a schedule repeats it. Files are known by their content. */
    private static Stream<String> doubling(Flow flow, Outlook outlook) {
        boolean repeats = flow.rules().mode() == Mode.APPEND
                && !flow.upkeep().isIncremental()
                && !flow.source().endpoint().scheme().isEmpty();
        return outlook.tables().stream()
                .filter(table -> repeats && table.key().isEmpty())
                .map(
                        table -> table.name()
                                + " has no key, so each run would add all its rows again. Give a key, find changes by a cursor, or mirror it.");
    }

    private ConfigText added(ConfigText text, Packet form) {
        String name = Workspace.requireName(form.text("name"), "flow");
        if (workspace.check(text).tasks().stream().anyMatch(task -> task.name().equals(name))) {
            throw new ConflictResponse("There is a flow " + name + " already. Choose another name.");
        }
        workspace.side(text, form.text("source"), true);
        workspace.side(text, form.text("target"), false);
        Map<String, Object> entry = new LinkedHashMap<>();
        Stream.of("source", "target").forEach(end -> entry.put(end, Secrets.literal(form.text(end))));
        Stream.of("tables", "key")
                .filter(key -> !form.texts(key).isEmpty())
                .forEach(key -> entry.put(
                        key, form.texts(key).stream().map(Secrets::literal).toList()));
        TEXTS.stream()
                .filter(key -> !form.text(key, "").isBlank())
                .forEach(key -> entry.put(key, Secrets.literal(form.text(key).strip())));
        if (form.flag("follow")) {
            entry.put("follow", true);
        }
        return text.with(Configuration.FLOWS, name, entry);
    }

    private Task taskIn(ConfigText text, Packet form) {
        return workspace.check(text).tasks().stream()
                .filter(task -> task.name().equals(form.text("name")))
                .findFirst()
                .orElseThrow();
    }
}
