package dev.millrace.app.cli;

import dev.millrace.app.show.ConnectorManual;
import dev.millrace.engine.feed.poll.PollOptions;
import dev.millrace.engine.open.Connectors;
import dev.millrace.sdk.connector.Connector;
import dev.millrace.sdk.connector.Option;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine;

/** The part of a command's help that lists endpoints and their options, from the connectors' own declarations. */
final class EndpointHelp {
    private static final String SECTION = "endpoints";

    private EndpointHelp() {}

    static void addTo(CommandLine command, Connectors connectors) {
        command.getSubcommands().values().forEach(inner -> addTo(inner, connectors));
        List<String> sections = new ArrayList<>(command.getHelpSectionKeys());
        sections.add(SECTION);
        command.setHelpSectionKeys(sections);
        command.getHelpSectionMap().put(SECTION, help -> render(help, connectors));
    }

    private static String render(CommandLine.Help help, Connectors connectors) {
        boolean reads = help.commandSpec().findOption("--from") != null;
        boolean writes = help.commandSpec().findOption("--to") != null;
        if (help.commandSpec().findOption("--follow") == null) {
            return reads || writes
                    ? "\n'millrace sync --help' lists the endpoints, and their options for --from and --to.\n"
                    : "";
        }
        StringBuilder text = new StringBuilder();
        for (Connector connector : connectors.all()) {
            Map<String, String> options = new LinkedHashMap<>();
            List<Option> from = connector.sourceOptions();
            List<Option> to = connector.targetOptions();
            for (Option option :
                    Stream.concat(from.stream(), to.stream()).distinct().toList()) {
                String flags = !to.contains(option) ? "--from" : from.contains(option) ? "--from, --to" : "--to";
                options.put("  " + flags + " " + option.name() + "=", describe(option));
            }
            text.append("\nEndpoint: ").append(connector.form()).append('\n').append(help.createTextTable(options));
        }
        Map<String, String> polling = new LinkedHashMap<>();
        PollOptions.ALL.forEach(option -> polling.put("  --from " + option.name() + "=", describe(option)));
        return text + "\nPolling a --query in any database:\n" + help.createTextTable(polling);
    }

    private static String describe(Option option) {
        return ConnectorManual.help(option).replace("%", "%%");
    }
}
