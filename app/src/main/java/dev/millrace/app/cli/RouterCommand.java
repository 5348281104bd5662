package dev.millrace.app.cli;

import dev.millrace.app.terminal.Terminal;
import dev.millrace.code.protocol.Protocol;
import dev.millrace.code.router.Router;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.Spans;
import dev.millrace.sdk.internal.net.Token;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "router",
        description = "Serve a folder's harvester classes to router:// sources, until stopped.",
        customSynopsis = "millrace router --code DIR [FLAGS]",
        sortOptions = false,
        footer = {
            "%nExamples:",
            "  millrace router --code harvesters",
            "  millrace sync router://localhost/Animals.java sqlite:zoo.db",
            "%nClients need the token in MILLRACE_ROUTER_TOKEN. Without that, the router makes one for clients on its machine."
        })
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class RouterCommand implements Callable<Integer> {
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(15);
    private static final int LEAST_MEGABYTES = 32;

    @ParentCommand
    Millrace millrace;

    @Option(
            names = "--code",
            required = true,
            paramLabel = "DIR",
            description = "The folder with the source files and jars.")
    Path folder;

    @Mixin
    ListenFlags listen;

    @Option(names = "--port", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}. 0 takes a free one.")
    int port = Protocol.USUAL_PORT;

    @Option(
            names = "--max-clients",
            paramLabel = "N",
            description = "The most harvesters at once. Default: ${DEFAULT-VALUE}.")
    int clients = 64;

    @Option(names = "--memory", paramLabel = "MB", description = "The heap of each. Default: ${DEFAULT-VALUE}.")
    int megabytes = 256;

    @Option(
            names = "--frame-timeout",
            paramLabel = "TIME",
            description = "How long a request may take to arrive. Default: ${DEFAULT-VALUE}.")
    String frameTime = "10s";

    @Option(
            names = "--idle-timeout",
            paramLabel = "TIME",
            description = "How long a client may be silent. Default: ${DEFAULT-VALUE}.")
    String idleTime = "6h";

    @Override
    public Integer call() {

        if (clients < 1 || megabytes < LEAST_MEGABYTES) {
            throw new UsageException(
                    "--max-clients must be at least 1, and --memory at least " + LEAST_MEGABYTES + ".");
        }
        Router.Settings settings = new Router.Settings(
                folder,
                listen.socket(port),
                listen.tls(),
                Token.from(Protocol.TOKEN_VARIABLE).orElse(null),
                clients,
                megabytes,
                Spans.parse("--frame-timeout", frameTime),
                Spans.parse("--idle-timeout", idleTime));
        // On one line each, so that no client can forge another.
        try (Router router = new Router(
                        settings,
                        line -> millrace.terminal.say(
                                Instant.now().truncatedTo(ChronoUnit.SECONDS) + " " + Terminal.printable(line)));
                Interruption interruption = new Interruption(router::close, TIME_TO_STOP)) {
            router.serve();
            return Exit.DONE;
        }
    }
}
