package dev.millrace.code.router;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.code.protocol.Frames;
import dev.millrace.code.protocol.Packet;
import dev.millrace.code.protocol.Protocol;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.TransientException;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.Spans;
import dev.millrace.sdk.internal.code.CodeName;
import dev.millrace.sdk.internal.net.Token;
import dev.millrace.sdk.text.Ascii;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;

/** One client's connection. Its requests are read on a second thread, which sees it vanish while its harvester is busy. */
final class Visit {
    private static final int LARGEST_GREETING = 64 << 10;
    private static final int REQUESTS_AHEAD = 4;
    private static final long USUAL_TIMEOUT_MILLIS = 60_000;
    private static final long LONGEST_TIMEOUT_MILLIS = Duration.ofDays(1).toMillis();

    private final Socket socket;
    private final House house;
    private final BlockingQueue<Supplier<Optional<ByteSink>>> requests = new ArrayBlockingQueue<>(REQUESTS_AHEAD);
    private volatile String name;
    private volatile boolean vanished;
    private boolean warned;

    /** What all of a router's visits share. */
    record House(
            Router.Settings settings,
            CodeFolder folder,
            Token token,
            Semaphore seats,
            ScheduledExecutorService alarms,
            Consumer<String> log) {}

    private interface Step<T> {
        T take() throws IOException, InterruptedException;
    }

    Visit(Socket socket, House house) {
        this.socket = socket;
        this.house = house;
        name = peer();
    }

    void run() {
        try (socket) {
            Protocol.tune(socket);
            SSLContext tls = house.settings().tls();
            Socket open = tls == null ? socket : tls.getSocketFactory().createSocket(socket, null, true);
            Frames frames = new Frames(open.getInputStream(), open.getOutputStream());
            try {
                host(admit(frames), frames);
            } catch (MillraceException refusal) {
                if (!vanished) {
                    refuse(refusal, frames);
                }
            }
        } catch (IOException | InterruptedException failure) {
            if (!vanished) {
                log("warning", "The connection ended: " + failure.getMessage() + ".");
            }
        }
    }

    /** From any thread. The socket under any TLS is closed, since that cannot block. */
    void hangUp() {
        vanished = true;
        try {
            socket.close();
        } catch (IOException broken) {
            // It is gone either way.
        }
    }

    /** Returns the request for the worker, which has no token. */
    private Packet admit(Frames frames) throws IOException, InterruptedException {
        Packet hello =
                Packet.read(within(house.settings().frameTime(), "sign in", () -> frames.read(LARGEST_GREETING)));
        if (!house.token().admits(hello.text("token", ""))) {
            throw new UsageException(
                    "The router refused the token. Set " + Protocol.TOKEN_VARIABLE + " to the one that it has.");
        }
        if (!hello.text("op").equals("open") || hello.number("protocol", 0) != Protocol.VERSION) {
            throw new UsageException("The first request must be open, with protocol " + Protocol.VERSION + ".");
        }
        CodeName code = house.folder().admit(hello.text("code"));
        name = peer() + " " + code.file();
        return Packet.of(
                "code",
                code.toString(),
                "connection",
                hello.text("connection", ""),
                "user",
                hello.text("user", ""),
                "password",
                hello.text("password", ""),
                "timeout_ms",
                Math.max(1, Math.min(hello.number("timeout_ms", USUAL_TIMEOUT_MILLIS), LONGEST_TIMEOUT_MILLIS)));
    }

    private void host(Packet opening, Frames frames) throws IOException, InterruptedException {
        if (!house.seats().tryAcquire(1, TimeUnit.SECONDS)) {
            throw new TransientException("The router is serving its "
                    + house.settings().clients() + " clients. Try again, or raise its --max-clients.");
        }
        try (Worker worker = new Worker(
                house.folder().root(), opening.text("code"), house.settings().megabytes())) {
            Thread listener = new Thread(() -> listen(frames, worker), "millrace-router-requests");
            listener.start();
            try {
                relay(opening, frames, worker);
            } finally {
                listener.interrupt();
            }
        } finally {
            house.seats().release();
        }
    }

    private void relay(Packet opening, Frames frames, Worker worker) throws IOException, InterruptedException {
        ByteSink reply = worker.ask(opening.write());
        // Only the router's own request may ever name code, so the worker is never asked to open again.
        if (begins(reply, "error")) {
            Packet.read(reply).orThrow();
        }
        while (true) {
            ByteSink current = reply;
            boolean last = begins(reply, "closed");
            if (last) {
                vanished = true;
            }
            note(reply);
            Optional<ByteSink> request = within(house.settings().idleTime(), "read its reply or ask for more", () -> {
                frames.write(current);
                return last ? Optional.empty() : requests.take().get();
            });
            if (request.isEmpty()) {
                return;
            }
            reply = worker.ask(request.get());
        }
    }

    private void listen(Frames frames, Worker worker) {
        try {
            try {
                while (frames.hasNext()) {
                    ByteSink request = within(
                            house.settings().frameTime(),
                            "finish its request",
                            () -> frames.read(Protocol.LARGEST_REQUEST));
                    requests.put(() -> Optional.of(request));
                }
            } catch (MillraceException refusal) {
                requests.put(() -> {
                    throw refusal;
                });
                return;
            } catch (IOException broken) {
                // The same as an end.
            }
            if (!vanished) {
                log("warning", "The client left without closing, so its harvester is being closed.");
            }
            hangUp();
            requests.clear();
            requests.put(Optional::empty);
            worker.close();
        } catch (InterruptedException ended) {
            // The visit is over.
        }
    }

    private void note(ByteSink reply) {
        if (begins(reply, "error")) {
            log("error", Packet.read(reply).text("error"));
        } else if (!warned && begins(reply, "rejects")) {
            warned = true;
            log("warning", "The harvester gives rows that are rejected. The client has the reasons.");
        }
    }

    /** Closing with bytes unread would reset the connection, and lose the reply. */
    private void refuse(MillraceException refusal, Frames frames) throws IOException, InterruptedException {
        log("error", refusal.getMessage());
        vanished = true;
        within(Duration.ofSeconds(1), "", () -> {
            frames.write(Packet.failure(refusal).write());
            socket.shutdownOutput();
            return socket.getInputStream().transferTo(OutputStream.nullOutputStream());
        });
    }

    private <T> T within(Duration time, String duty, Step<T> step) throws IOException, InterruptedException {
        Future<?> alarm = house.alarms()
                .schedule(
                        () -> {
                            if (!vanished) {
                                log(
                                        "warning",
                                        "The client did not " + duty + " within " + Spans.format(time)
                                                + ", and was cut off.");
                            }
                            hangUp();
                        },
                        time.toMillis(),
                        TimeUnit.MILLISECONDS);
        try {
            return step.take();
        } finally {
            alarm.cancel(false);
        }
    }

    private String peer() {
        return socket.getInetAddress().getHostAddress() + ":" + socket.getPort();
    }

    private void log(String level, String message) {
        house.log().accept(level + ": " + name + ": " + message);
    }

    private static boolean begins(ByteSink reply, String member) {
        return Ascii.startsWith(reply.array(), 0, reply.size(), ("{\"" + member + "\"").getBytes(UTF_8));
    }
}
