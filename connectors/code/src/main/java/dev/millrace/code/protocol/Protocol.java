package dev.millrace.code.protocol;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.connector.Context;
import dev.millrace.sdk.internal.net.KeepAlive;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;

/** What a router and its clients agree on. */
public final class Protocol {
    public static final int VERSION = 1;
    public static final int USUAL_PORT = 8083;
    public static final String TOKEN_VARIABLE = "MILLRACE_ROUTER_TOKEN";
    public static final int LARGEST_REQUEST = 1 << 20;
    /** A record of the largest size may be all escapes. */
    public static final int LARGEST_REPLY = 8 * Batch.MAX_RECORD_BYTES;

    private Protocol() {}

    /** Where a router that was given no token leaves its own, for clients on its machine. */
    public static Path tokenFile(int port) {
        return Context.usersStateFile("router-" + port + ".token");
    }

    public static void tune(Socket socket) throws IOException {
        socket.setTcpNoDelay(true);
        KeepAlive.enable(socket);
    }
}
