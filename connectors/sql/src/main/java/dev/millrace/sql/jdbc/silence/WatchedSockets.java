package dev.millrace.sql.jdbc.silence;

import dev.millrace.sdk.internal.net.KeepAlive;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import javax.net.SocketFactory;
import org.jspecify.annotations.Nullable;

/** Makes the sockets that {@link Watchdog} looks after. Drivers take a factory only by its class's name, so a socket is handed back by way of its thread. */
public final class WatchedSockets extends SocketFactory {
    private static final ThreadLocal<@Nullable WatchedSocket> LATEST = new ThreadLocal<>();

    /** Has the connection that this thread has just made ask this peer when it falls silent. With null, it just forgets the socket. */
    public static void introduce(@Nullable Peer peer) {
        WatchedSocket socket = LATEST.get();
        LATEST.remove();
        if (socket != null && peer != null) {
            socket.introduce(peer);
        }
    }

    @Override
    public Socket createSocket() throws IOException {
        WatchedSocket socket = new WatchedSocket();
        KeepAlive.enable(socket);
        LATEST.set(socket);
        return socket;
    }

    @Override
    public Socket createSocket(String host, int port) throws IOException {
        return createSocket(InetAddress.getByName(host), port);
    }

    @Override
    public Socket createSocket(InetAddress host, int port) throws IOException {
        Socket socket = createSocket();
        socket.connect(new InetSocketAddress(host, port));
        return socket;
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress local, int localPort) throws IOException {
        throw new SocketException("No driver binds its socket");
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) throws IOException {
        throw new SocketException("No driver binds its socket");
    }
}
