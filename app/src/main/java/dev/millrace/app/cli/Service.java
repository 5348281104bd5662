package dev.millrace.app.cli;

import dev.millrace.agent.Agent;
import dev.millrace.agent.AgentListener;
import dev.millrace.agent.Task;
import dev.millrace.agent.TaskStatus;
import dev.millrace.app.monitor.Monitor;
import dev.millrace.app.monitor.Webhook;
import dev.millrace.app.terminal.Figures;
import dev.millrace.app.web.Address;
import dev.millrace.app.web.Gate;
import dev.millrace.app.web.WebServer;
import dev.millrace.engine.feed.FeedSync;
import dev.millrace.sdk.internal.net.Token;
import io.javalin.config.RoutesConfig;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** An agent with its log, and whatever else watches it. All is closed in the reverse of the order in which it was added. */
final class Service implements AutoCloseable {

    private final Millrace millrace;
    private final Deque<Runnable> closers = new ArrayDeque<>();
    private final List<AgentListener> listeners = new ArrayList<>();
    private final AgentLog log;
    private final boolean jsonLogs;

    Service(Millrace millrace, AgentFlags flags) {
        this.millrace = millrace;
        jsonLogs = flags.jsonLogs;
        Optional<Webhook> webhook =
                flags.webhook().map(url -> new Webhook(url, millrace.terminal::hidden, millrace.terminal::say));
        if (flags.jsonLogs) {
            millrace.terminal.sayAs(AgentLog::asJson);
        } else {
            millrace.terminal.shareOut();
        }
        log = new AgentLog(millrace, flags.jsonLogs);
        listen(log, log::close);
        webhook.ifPresent(hook -> listen(hook, hook::close));
    }

    /** Before the agent is made. */
    Monitor monitor(@Nullable Path history) {
        Monitor monitor = new Monitor(millrace.connectors, history, millrace.terminal::hidden, millrace.terminal::say);
        listen(monitor, monitor::close);
        return monitor;
    }

    /** Makes the agent, which a signal stops, and does not start it. */
    Agent agent(List<Task> tasks) {
        Agent agent = new Agent(tasks, millrace.connectors, AgentListener.all(listeners));
        Duration patience = tasks.stream()
                .map(task -> FeedSync.patience(task.flows().get(0)))
                .max(Comparator.naturalOrder())
                .orElse(FeedSync.TIME_TO_STOP)
                .plus(Interruption.TIME_TO_CUT);
        Interruption interruption = new Interruption(
                agent::close,
                patience,
                () -> agent.status().stream()
                        .filter(task -> task.state() != TaskStatus.State.STOPPED)
                        .forEach(task -> millrace.terminal.say(
                                task.name() + " did not stop in time. It will go on from its last commit.")));
        closers.addLast(interruption::close);
        closers.push(agent::close);
        return agent;
    }

    /** Starts a server. The link that signs in is printed only for a person, or if no token has been set, since logs are kept. */
    void serve(Address address, Monitor monitor, boolean hasPages, BiConsumer<RoutesConfig, Gate> routes) {
        WebServer server = new WebServer(address, monitor, millrace.terminal::hidden, routes);
        closers.push(server::close);
        boolean hasToken = Token.from(Gate.VARIABLE).isPresent()
                || (!hasPages && Token.from(Gate.METRICS_VARIABLE).isPresent());
        log.print(
                hasToken && (jsonLogs || !hasPages)
                        ? "Serving " + server.link().replaceFirst("/sign-in.*", "")
                        : "Sign in: " + server.link());
    }

    /** Until a signal comes. */
    void run(Agent agent, Path file) {
        millrace.terminal.say(
                "Running " + Figures.count(agent.tasks().size(), "task") + " from " + file + ". Stop with Ctrl-C.");
        agent.start().await();
        log.close();
        millrace.terminal.say("Stopped.");
    }

    @Override
    public void close() {
        while (!closers.isEmpty()) {
            closers.pop().run();
        }
    }

    private void listen(AgentListener listener, Runnable closer) {
        listeners.add(listener);
        closers.push(closer);
    }
}
