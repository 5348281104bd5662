package dev.millrace.code.router;

import dev.millrace.code.protocol.Protocol;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.net.Token;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Serves a folder's harvesters, each client's in a process of its own. */
public final class Router implements AutoCloseable {
    // Those that have not shown a token cost a thread each, for a few seconds.
    private static final int MOST_STRANGERS = 256;

    private final Settings settings;
    private final CodeFolder folder;
    private final Consumer<String> log;
    private final ServerSocket server;
    private final Token token;
    private final Semaphore seats;
    private final Map<Visit, Thread> visits = new ConcurrentHashMap<>();
    private final ScheduledThreadPoolExecutor alarms = new ScheduledThreadPoolExecutor(1);

    /**
     * How to serve.
     *
     * @param tls null for none, which only loopback may do without
     * @param token null to have one made and put in {@link Protocol#tokenFile}
     * @param megabytes the heap of each harvester
     * @param frameTime the longest that a request may take to arrive, and a new client to send its first
     * @param idleTime the longest that a client may leave a reply unread, or go without a request
     */
    public record Settings(
            Path folder,
            InetSocketAddress address,
            @Nullable SSLContext tls,
            @Nullable Token token,
            int clients,
            int megabytes,
            Duration frameTime,
            Duration idleTime) {}

    /** Starts listening. Each line for the log may hold a client's text. */
    public Router(Settings settings, Consumer<String> log) {
        this.settings = settings;
        this.log = log;
        folder = CodeFolder.of(settings.folder());
        seats = new Semaphore(settings.clients());
        alarms.setRemoveOnCancelPolicy(true);
        InetSocketAddress address = settings.address();
        if (address.isUnresolved()) {
            throw new UsageException(
                    "Cannot find the host " + address.getHostString() + ". Give an address of this machine.");
        }
        if (settings.tls() == null && !address.getAddress().isLoopbackAddress()) {
            throw new UsageException(
                    "Off loopback the router needs TLS. Give it --tls-cert and --tls-key, or leave --host out.");
        }
        try {
            server = new ServerSocket(address.getPort(), MOST_STRANGERS, address.getAddress());
        } catch (IOException failure) {
            throw new MillraceException(
                    "Cannot listen on " + address.getHostString() + ":" + address.getPort() + ": "
                            + failure.getMessage() + ". Choose another --port.",
                    failure);
        }
        Path file = Protocol.tokenFile(port());
        token = settings.token() != null
                ? settings.token()
                : Token.read(file).orElseGet(() -> Token.random().write(file));
        log.accept("Serving " + folder.root() + " on " + address.getHostString() + ":" + port()
                + (settings.tls() == null ? "" : " with TLS") + ". The token is in "
                + (settings.token() == null ? file : Protocol.TOKEN_VARIABLE) + ".");
    }

    public int port() {
        return server.getLocalPort();
    }

    /** Returns once it has been closed, and so has every harvester. */
    public void serve() {
        while (!server.isClosed()) {
            try {
                welcome(server.accept());
            } catch (IOException failure) {
                if (!server.isClosed()) {
                    log.accept("warning: Cannot take a connection: " + failure.getMessage() + ".");
                    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
                }
            }
        }
        visits.keySet().forEach(Visit::hangUp);
        try {
            for (Thread thread : visits.values()) {
                thread.join();
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
        alarms.shutdownNow();
    }

    @Override
    public void close() {
        try {
            server.close();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private void welcome(Socket socket) throws IOException {
        if (visits.size() >= settings.clients() + MOST_STRANGERS) {
            socket.close();
            throw new IOException("too many have not signed in");
        }
        Visit visit = new Visit(socket, new Visit.House(settings, folder, token, seats, alarms, log));
        Thread thread = new Thread(
                () -> {
                    try {
                        visit.run();
                    } finally {
                        visits.remove(visit);
                    }
                },
                "millrace-router");
        visits.put(visit, thread);
        thread.start();
    }
}
