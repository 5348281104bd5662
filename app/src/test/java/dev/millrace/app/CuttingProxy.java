package dev.millrace.app;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.millrace.testkit.scratch.ScratchDatabase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Stands before a scratch database on a server, and cuts every connection once at a chosen point in the traffic. */
final class CuttingProxy implements AutoCloseable {
    private final URI server;
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final AtomicLong bytes = new AtomicLong();
    private final AtomicInteger commits = new AtomicInteger();
    private final AtomicBoolean armed = new AtomicBoolean();
    private volatile Point point = new Point(Long.MAX_VALUE, 0, false);

    /** After so many bytes, or else at the commit of this number: before the server sees it, or before the client hears. */
    record Point(long bytes, int commit, boolean afterCommit) {}

    CuttingProxy(ScratchDatabase database) throws IOException {
        server = URI.create(database.endpoint());
        background(() -> {
            while (!listener.isClosed()) {
                Socket client = listener.accept();
                Socket upstream = new Socket(server.getHost(), server.getPort());
                sockets.addAll(List.of(client, upstream));
                AtomicBoolean cutAtAnswer = new AtomicBoolean();
                background(() -> pump(client, upstream, true, cutAtAnswer));
                background(() -> pump(upstream, client, false, cutAtAnswer));
            }
            return null;
        });
    }

    /** Statements are not kept prepared, so that each commit shows as text. */
    String endpoint() {
        return server.toString().replace(":" + server.getPort() + "/", ":" + listener.getLocalPort() + "/")
                + (server.getScheme().equals("postgres") ? "?prepareThreshold=0" : "");
    }

    void cutAt(Point next) {
        bytes.set(0);
        commits.set(0);
        point = next;
        armed.set(true);
    }

    long bytes() {
        return bytes.get();
    }

    int commits() {
        return commits.get();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        closeAll();
    }

    private Void pump(Socket from, Socket to, boolean fromClient, AtomicBoolean cutAtAnswer) throws IOException {
        try (from;
                to) {
            to.setTcpNoDelay(true);
            byte[] buffer = new byte[16 << 10];
            for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
                boolean commit = fromClient
                        && count < 200
                        && new String(buffer, 0, count, ISO_8859_1).matches("(?s).*COMMIT(\0.*)?");
                boolean chosen = commit && commits.incrementAndGet() == point.commit();
                boolean due = bytes.addAndGet(count) > point.bytes()
                        || (chosen && !point.afterCommit())
                        || (!fromClient && cutAtAnswer.get());
                if (due && armed.compareAndSet(true, false)) {
                    closeAll();
                    break;
                }
                if (chosen) {
                    cutAtAnswer.set(true);
                }
                to.getOutputStream().write(buffer, 0, count);
            }
        }
        return null;
    }

    private void closeAll() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    /** A task's failure is just a closed socket. */
    private static void background(Callable<Void> task) {
        Thread thread = new Thread(new FutureTask<>(task));
        thread.setDaemon(true);
        thread.start();
    }
}
