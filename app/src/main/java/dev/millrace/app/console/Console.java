package dev.millrace.app.console;

import static java.util.Objects.requireNonNull;

import dev.millrace.agent.Schedule;
import dev.millrace.app.show.Json;
import dev.millrace.app.web.Gate;
import dev.millrace.app.web.WebServer;
import dev.millrace.sdk.internal.net.Token;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.NotFoundResponse;
import java.io.File;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The console's pages, and the API behind them. */
public final class Console implements AutoCloseable {
    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");

    private final Workspace workspace;
    private final UnaryOperator<String> secrets;
    // The same, with paths from the configuration's folder, as the file has them.
    private final UnaryOperator<String> hiding;
    private final Verifier verifier;
    private final Rejects rejects;

    /** Text that may have a secret passes through {@code hiding}. */
    public Console(Workspace workspace, UnaryOperator<String> hiding) {
        this.workspace = workspace;
        secrets = hiding;
        Path folder =
                requireNonNull(workspace.file().toAbsolutePath().normalize().getParent());
        this.hiding =
                folder.getNameCount() < 2 ? hiding : text -> hiding.apply(text).replace(folder + File.separator, "");
        verifier = new Verifier(workspace);
        rejects = new Rejects(workspace, this.hiding);
    }

    public void addTo(RoutesConfig routes, Gate gate) {
        routes.get("/", request -> asset("index.html", request));
        routes.get("/assets/<name>", request -> asset(request.pathParam("name"), request));
        routes.get(
                "/api/session",
                json(call -> Json.object("csrf", gate.csrf(), "file", workspace.file(), "stale", workspace.isStale())));
        routes.post("/api/reload", json(call -> {
            workspace.reload();
            return Json.object("flows", workspace.tasks().size());
        }));

        Connections connections = new Connections(workspace, Token.random(), hiding);
        routes.get("/api/connectors", json(connections::connectors));
        routes.get("/api/connections", json(connections::list));
        routes.post("/api/connections", json(connections::save));
        routes.post("/api/connections/test", json(connections::test));
        routes.delete("/api/connections", json(connections::remove));

        Browsing browsing = new Browsing(workspace, hiding);
        routes.get("/api/tables", json(browsing::tables));
        routes.get("/api/table", json(browsing::table));
        routes.post("/api/tables/refresh", json(browsing::refresh));

        Commands commands = (task, flow, follows) -> secrets.apply(SyncLine.of(
                flow,
                follows && task.schedule() instanceof Schedule.Every every ? every.interval() : null,
                workspace.connectors()));
        Flows flows = new Flows(workspace, verifier, hiding, commands);
        NewFlows newFlows = new NewFlows(workspace, hiding, commands);
        routes.get("/api/flows", json(flows::list));
        routes.post("/api/flows", json(newFlows::save));
        routes.post("/api/flows/plan", json(newFlows::plan));
        routes.get("/api/flow", json(flows::show));
        routes.delete("/api/flow", json(flows::remove));
        routes.post("/api/flow/run", json(flows::run));
        routes.post("/api/flow/pause", json(flows::pause));
        routes.post("/api/flow/resume", json(flows::resume));
        routes.post("/api/flow/verify", json(flows::verify));
        routes.post("/api/flow/full-refresh", json(flows::refresh));

        routes.get("/api/rejects", json(rejects::list));
        routes.get("/api/rejects/page", json(rejects::page));
        routes.get("/api/rejects/download", request -> rejects.download(new Call(request)));
        routes.post("/api/rejects/replay", json(rejects::replay));
        routes.post("/api/rejects/correct", json(rejects::correct));
        routes.post("/api/rejects/discard", json(rejects::discard));

        Harvests harvests = new Harvests(workspace, hiding);
        routes.get("/api/harvests", json(harvests::list));
        routes.get("/api/harvest", json(harvests::preview));
    }

    @Override
    public void close() {
        verifier.close();
        rejects.close();
    }

    private static Handler json(Function<Call, Object> answer) {
        return request -> WebServer.json(request, answer.apply(new Call(request)));
    }

    private static void asset(String name, Context request) {
        InputStream content = name.matches("(pages/)?[a-z-]+\\.(html|js|css|svg)")
                ? Console.class.getResourceAsStream("assets/" + name)
                : null;
        if (content == null) {
            throw new NotFoundResponse("There is no such file.");
        }
        request.contentType(TYPES.get(name.substring(name.lastIndexOf('.') + 1)) + "; charset=utf-8")
                .result(content);
    }
}
