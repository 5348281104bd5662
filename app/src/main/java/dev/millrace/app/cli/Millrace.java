package dev.millrace.app.cli;

import dev.millrace.agent.config.Configuration;
import dev.millrace.app.terminal.Terminal;
import dev.millrace.engine.flow.Notices;
import dev.millrace.engine.open.Connectors;
import dev.millrace.engine.open.Opener;
import dev.millrace.engine.open.Plugins;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.Futures;
import dev.millrace.sdk.internal.Suggestions;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The top of the command line: finds the command, and turns a failure into a message and an exit status. */
@Command(
        name = "millrace",
        description = "Keeps a target in step with a source, exactly once.",
        synopsisSubcommandLabel = "COMMAND",
        footer = {
            "%nExamples:",
            "  millrace sync orders.csv sqlite:shop.db",
            "  millrace sync postgres://app@db/shop postgres://app@replica/shop",
            "  millrace verify postgres://app@db/shop sqlite:shop.db",
            "  millrace preview orders.csv",
            "%nExit status: 0 done, 1 failed, 2 wrong usage, 3 done with rejected rows, 4 verify found differences.",
            "Run 'millrace COMMAND --help' for a command's flags."
        })
public final class Millrace implements Callable<Integer> {
    private static final Map<String, Class<?>> COMMANDS = commands();

    final Terminal terminal;
    final Connectors connectors = Connectors.installed();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = CommandLine.ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(names = "--version", description = "Show the version.")
    boolean version;

    @Option(names = "--verbose", scope = CommandLine.ScopeType.INHERIT, description = "Show a failure's stack trace.")
    boolean verbose;

    private Millrace(Terminal terminal) {
        this.terminal = terminal;
    }

    /** Runs a command line and returns its exit status. */
    public static int execute(Terminal terminal, String... arguments) {
        // Building a command by reflection is slow, so only the one that is named is built, while connectors are found.
        Class<?> named = arguments.length == 0 ? null : COMMANDS.get(arguments[0]);
        CompletableFuture<List<CommandLine>> commands = Futures.start(
                "millrace-flags",
                () -> (named == null ? COMMANDS.values() : List.of(named))
                        .stream().map(CommandLine::new).toList());
        terminal.hidePasswordsIn(List.of(arguments));
        Millrace millrace = new Millrace(terminal);
        Plugins.INSTALLED.problems().forEach(problem -> terminal.say("warning: " + problem));
        millrace.connectors.preload(List.of(arguments));
        CommandLine line = new CommandLine(millrace);
        Futures.join(commands).forEach(line::addSubcommand);
        line.setOut(terminal.out())
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setUsageHelpWidth(100)
                .setUsageHelpLongOptionsMaxWidth(28)
                .setParameterExceptionHandler((mistake, all) -> millrace.explainUsage(mistake))
                .setExecutionExceptionHandler((failure, command, parsed) -> millrace.explain(failure));
        line.getSubcommands().values().forEach(command -> EndpointHelp.addTo(command, millrace.connectors));
        int status = line.execute(arguments.length == 0 ? new String[] {"--help"} : arguments);
        terminal.out().flush();
        return status;
    }

    @Override
    public Integer call() {
        if (!version) {
            throw new UsageException("Name a command: " + String.join(", ", COMMANDS.keySet()) + ".");
        }
        terminal.out().println("millrace " + version());
        return Exit.DONE;
    }

    /** A script for Bash and Zsh. */
    public static String completion() {
        return AutoComplete.bash("millrace", model());
    }

    /** Every command, with its flags. */
    public static CommandLine model() {
        CommandLine line = new CommandLine(new Millrace(Terminal.standard()));
        COMMANDS.values().forEach(line::addSubcommand);
        return line;
    }

    static String version() {
        return Objects.requireNonNullElse(Millrace.class.getPackage().getImplementationVersion(), "unpackaged");
    }

    Opener opener() {
        return new Opener(connectors, notices());
    }

    /** Reads an agent's file, whose secrets no later message shows. */
    Configuration configuration(Path file, boolean toRun) {
        Configuration configuration = Configuration.read(file, connectors, System.getenv(), toRun);
        terminal.hide(configuration.secrets()::hide);
        return configuration;
    }

    /** Shows each notice once. */
    Consumer<String> notices() {
        return new Notices(terminal::say);
    }

    /** Shows a failure and returns its exit status. */
    int explain(Throwable failure) {
        return explain("", failure);
    }

    int explain(String prefix, Throwable failure) {
        if (failure instanceof CancellationException) {
            terminal.say("Interrupted. Tables that had not been published are as they were; run again to go on.");
        } else if (failure instanceof MillraceException) {
            terminal.say(prefix + "error: " + failure.getMessage());
        } else {
            terminal.say(prefix + "error: " + failure + ". This is a fault in Millrace; --verbose shows where.");
        }
        if (verbose) {
            StringWriter trace = new StringWriter();
            failure.printStackTrace(new PrintWriter(trace));
            terminal.say(trace.toString().replace("\t", "    "));
        }
        return Exit.of(failure);
    }

    private int explainUsage(CommandLine.ParameterException mistake) {
        CommandLine command = mistake.getCommandLine();
        String message = String.valueOf(mistake.getMessage());
        if (mistake instanceof CommandLine.UnmatchedArgumentException unknown
                && !unknown.getUnmatched().isEmpty()) {
            // Only the name is repeated, since what follows a mistyped flag may be a secret.
            String typed = unknown.getUnmatched().get(0);
            String flag = typed.replaceFirst("(?s)=.*", "");
            if (unknown.isUnknownOption()) {
                message = "Unknown option " + flag + ". "
                        + Suggestions.forUnknown(
                                flag, command.getCommandSpec().optionsMap().keySet());
            } else if (command.getSubcommands().isEmpty()) {
                message = "One argument too many: " + typed + ". Quote a name or glob that has spaces or stars.";
            } else {
                message = "Unknown command " + typed + ". "
                        + Suggestions.forUnknown(typed, command.getSubcommands().keySet());
            }
        }
        terminal.say("error: " + message + "\nRun '" + command.getCommandSpec().qualifiedName() + " --help' for help.");
        return Exit.USAGE;
    }

    private static Map<String, Class<?>> commands() {
        Map<String, Class<?>> commands = new LinkedHashMap<>();
        commands.put("sync", SyncCommand.class);
        commands.put("run", RunCommand.class);
        commands.put("console", ConsoleCommand.class);
        commands.put("verify", VerifyCommand.class);
        commands.put("browse", BrowseCommand.class);
        commands.put("preview", PreviewCommand.class);
        commands.put("status", StatusCommand.class);
        commands.put("rejects", RejectsCommand.class);
        commands.put("state", StateCommand.class);
        commands.put("teardown", TeardownCommand.class);
        commands.put("harvest", HarvestCommand.class);
        commands.put("router", RouterCommand.class);
        commands.put("connector", ConnectorCommand.class);
        return Collections.unmodifiableMap(commands);
    }
}
