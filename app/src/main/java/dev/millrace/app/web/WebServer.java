package dev.millrace.app.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.app.monitor.Health;
import dev.millrace.app.monitor.Metrics;
import dev.millrace.app.monitor.Monitor;
import dev.millrace.app.show.Json;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.TransientException;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.code.CodeLoader;
import io.javalin.Javalin;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.ssl.SslContextFactory;

/** Serves {@code /health}, {@code /metrics} and whatever else it is given, behind a {@link Gate}. */
public final class WebServer implements AutoCloseable {
    private static final int LARGEST_BODY = 2 << 20;

    private final String link;
    private final Javalin javalin;

    /** Starts it. Each failure's message passes through {@code hiding}. */
    public WebServer(
            Address address, Monitor monitor, UnaryOperator<String> hiding, BiConsumer<RoutesConfig, Gate> more) {

        Gate gate = new Gate(address);
        javalin = Javalin.create(config -> {
            config.startup.showJavalinBanner = false;
            config.startup.startupWatcherEnabled = false;
            config.http.maxRequestSize = LARGEST_BODY;
            config.jetty.addConnector((server, http) -> connector(server, http, address));
            config.routes.before(gate::check);
            config.routes.get(Gate.SIGN_IN, gate::signIn);
            config.routes.get(
                    Gate.HEALTH,
                    request -> json(
                            request,
                            Json.object(
                                    "status",
                                    monitor.all().stream().anyMatch(task -> task.grade() == Health.Grade.FAILING)
                                            ? "degraded"
                                            : "ok")));
            config.routes.get(
                    Gate.METRICS,
                    request -> Metrics.write(
                            monitor.all(),
                            request.contentType(Metrics.CONTENT_TYPE).outputStream()));
            config.routes.exception(
                    HttpResponseException.class,
                    (failure, request) -> fail(request, failure.getStatus(), failure, hiding));
            config.routes.exception(
                    Exception.class,
                    (failure, request) -> fail(
                            request,
                            failure instanceof UsageException
                                    ? 400
                                    : failure instanceof TransientException
                                            ? 503
                                            : failure instanceof MillraceException ? 422 : 500,
                            failure,
                            hiding));
            more.accept(config.routes, gate);
        });
        try {
            javalin.start();
        } catch (RuntimeException failure) {
            throw new MillraceException(
                    "Cannot listen on " + address.socket().getHostString() + ":"
                            + address.socket().getPort() + ": "
                            + CodeLoader.describe(failure, name -> false).replaceFirst("(?s).*Exception: ", "")
                            + ". Choose another --port.",
                    failure);
        }
        link = gate.link(javalin.port());
    }

    public static void json(Context request, Object value) {
        request.contentType("application/json; charset=utf-8")
                .result(Json.text(value).getBytes(UTF_8));
    }

    /** The link that signs a browser in. */
    public String link() {
        return link;
    }

    @Override
    public void close() {
        javalin.stop();
    }

    private static void fail(Context request, int status, Exception failure, UnaryOperator<String> hiding) {
        String message = hiding.apply(
                status == 500 ? failure + ". This is a fault in Millrace." : String.valueOf(failure.getMessage()));
        request.status(status).removeHeader("Content-Disposition");
        if (request.path().startsWith("/api/")) {
            json(request, Json.object("error", message));
        } else {
            request.contentType("text/plain; charset=utf-8").result(message + "\n");
        }
    }

    private static ServerConnector connector(Server server, HttpConfiguration http, Address address) {
        ServerConnector connector;
        if (address.tls() == null) {
            connector = new ServerConnector(server, new HttpConnectionFactory(http));
        } else {
            SslContextFactory.Server tls = new SslContextFactory.Server();
            tls.setSslContext(address.tls());
            // The gate checks the Host, and a scraper may come by an address that the certificate lacks.
            http.addCustomizer(new SecureRequestCustomizer(false));
            connector = new ServerConnector(server, tls, new HttpConnectionFactory(http));
        }
        connector.setHost(address.socket().getAddress().getHostAddress());
        connector.setPort(address.socket().getPort());
        return connector;
    }
}
