package dev.millrace.app.monitor;

import dev.millrace.agent.AgentListener;
import dev.millrace.agent.Task;
import dev.millrace.app.show.Json;
import dev.millrace.engine.run.Retries;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.UsageException;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Posts to a URL when a task starts failing, and when it works again. No task waits for it. */
public final class Webhook implements AgentListener, AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final int TRIES = 3;
    private static final int MOST_WAITING = 1000;

    private final HttpRequest.Builder request;
    private final UnaryOperator<String> hiding;
    private final Consumer<String> warnings;
    private final HttpClient client = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(PATIENCE)
            .build();
    private final Set<String> failing = ConcurrentHashMap.newKeySet();
    private final ExecutorService sender;

    /** The URL is never shown, since it is often a secret. */
    public Webhook(String url, UnaryOperator<String> hiding, Consumer<String> warnings) {
        this.hiding = hiding;
        this.warnings = warnings;
        try {
            request = HttpRequest.newBuilder(URI.create(url))
                    .timeout(PATIENCE)
                    .header("Content-Type", "application/json");
        } catch (IllegalArgumentException malformed) {
            throw new UsageException("The webhook must be a URL that starts with http:// or https://.");
        }
        sender = new ThreadPoolExecutor(
                1,
                1,
                0,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(MOST_WAITING),
                (dropped, full) -> warnings.accept("warning: The webhook is too far behind, so a call was left out."));
    }

    @Override
    public void failed(Task task, Throwable failure) {
        fail(task, MillraceException.describe(failure));
    }

    @Override
    public void retrying(Task task, String message) {
        fail(task, Retries.reasonIn(message));
    }

    @Override
    public void recovered(Task task) {
        if (failing.remove(task.name())) {
            post("recovered", task, null);
        }
    }

    /** Waits a little for the calls that are left. */
    @Override
    public void close() {
        sender.shutdown();
        try {
            if (!sender.awaitTermination(PATIENCE.toMillis(), TimeUnit.MILLISECONDS)) {
                sender.shutdownNow();
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void fail(Task task, String reason) {
        if (failing.add(task.name())) {
            post("failed", task, hiding.apply(reason));
        }
    }

    private void post(String event, Task task, @Nullable String error) {
        String body = Json.text(Json.object(
                "event",
                event,
                "flow",
                task.name(),
                "time",
                Instant.now().truncatedTo(ChronoUnit.SECONDS),
                "error",
                error,
                "text",
                "Millrace: " + forChat(task.name() + " " + event + (error == null ? "." : ": " + error))));
        sender.execute(() -> send(body));
    }

    /** Chat services take angle brackets for links and mentions. */
    private static String forChat(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }

    private void send(String body) {
        try {
            String problem = attempt(body);
            for (int tries = 1; problem != null && tries < TRIES; tries++) {
                Thread.sleep(1000L * tries);
                problem = attempt(body);
            }
            if (problem != null) {
                warnings.accept(
                        "warning: The webhook failed " + TRIES + " times, last with " + problem + ". Check its URL.");
            }
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        }
    }

    private @Nullable String attempt(String body) throws InterruptedException {
        try {
            int status = client.send(
                            request.copy()
                                    .POST(HttpRequest.BodyPublishers.ofString(body))
                                    .build(),
                            HttpResponse.BodyHandlers.discarding())
                    .statusCode();
            return status / 100 == 2 ? null : "the status " + status;
        } catch (IOException failure) {
            return failure.getClass().getSimpleName();
        }
    }
}
