package dev.millrace.app.cli;

import dev.millrace.agent.Agent;
import dev.millrace.agent.config.ConfigText;
import dev.millrace.agent.config.Configuration;
import dev.millrace.agent.config.Secrets;
import dev.millrace.app.console.Console;
import dev.millrace.app.console.Vault;
import dev.millrace.app.console.Workspace;
import dev.millrace.app.monitor.Monitor;
import dev.millrace.app.web.Address;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "console",
        description = "Run the agent with a web page to set up, watch and repair its flows.",
        customSynopsis = "millrace console [CONFIG] [FLAGS]",
        sortOptions = false,
        footer = {
            "%nExamples:",
            "  millrace console",
            "  millrace console --host 0.0.0.0 --tls-cert cert.pem --tls-key key.pem --url https://millrace.example.com:8084",
            "%nIt prints a link that signs in. MILLRACE_CONSOLE_TOKEN gives scripts a token that outlasts a restart."
        })
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class ConsoleCommand implements Callable<Integer> {
    @ParentCommand
    Millrace millrace;

    @Parameters(
            index = "0",
            paramLabel = "CONFIG",
            defaultValue = Configuration.USUAL_FILE,
            description = "It need not be there yet. Default: ${DEFAULT-VALUE}.")
    Path file;

    @Option(names = "--port", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}. 0 takes a free one.")
    int port = 8084;

    @Mixin
    AgentFlags flags;

    @Override
    public Integer call() {
        Address address = flags.address(port);
        ConfigText text = ConfigText.read(file, millrace.connectors);
        Configuration configuration = text.configuration();
        Secrets secrets = configuration.secrets();
        millrace.terminal.hide(secrets::hide);
        Vault vault = Vault.beside(file);
        try (Service service = new Service(millrace, flags)) {
            Monitor monitor = service.monitor(vault.history(file));
            Agent agent = service.agent(configuration.tasks());
            monitor.watch(agent);
            try (Console console = new Console(
                    new Workspace(text, agent, monitor, vault, secrets::keepAll), millrace.terminal::hidden)) {
                service.serve(address, monitor, true, console::addTo);
                service.run(agent, file);
            }
        }
        return Exit.DONE;
    }
}
