package dev.millrace.acceptance.rig;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A router for the harvesters in a folder, which keeps its port across a crash. */
final class Router {
    private static final Pattern PORT = Pattern.compile("127\\.0\\.0\\.1:(\\d+)");

    private final Stage stage;
    private final Path folder;
    private int port;
    private Run run;

    Router(Stage stage, Path folder) {
        this.stage = stage;
        this.folder = folder;
        run = start();
    }

    URI address() {
        return URI.create("router://127.0.0.1:" + port + "/");
    }

    void crash() {
        run.kill();
        run = start();
    }

    private Run start() {
        Run started = stage.start(List.of("router", "--code=" + folder, "--port=" + port));
        for (; started.isAlive(); LockSupport.parkNanos(20_000_000)) {
            Matcher listening = PORT.matcher(started.said());
            if (listening.find()) {
                port = Integer.parseInt(listening.group(1));
                return started;
            }
        }
        throw new AssertionError("The router did not start: " + started);
    }
}
