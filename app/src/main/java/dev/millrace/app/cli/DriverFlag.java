package dev.millrace.app.cli;

import dev.millrace.engine.flow.Side;
import dev.millrace.sdk.connector.Endpoint;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** {@code --driver}, which a command has once, however many of its endpoints may need it. */
final class DriverFlag {
    private static final String NAME = "--driver";
    private static final String OPTION = "driver";

    private final OptionSpec flag;

    /** Gives a command the flag, unless its other endpoint has. */
    DriverFlag(CommandSpec command) {
        if (command.findOption(NAME) == null) {
            command.addOption(OptionSpec.builder(NAME)
                    .paramLabel("JAR")
                    .type(List.class)
                    .auxiliaryTypes(String.class)
                    .description("A JDBC driver's jar, or a folder of jars, for a jdbc: endpoint. Repeatable.")
                    .build());
        }
        flag = command.findOption(NAME);
    }

    /** An endpoint with its options, among which are the drivers if it takes any. */
    Side side(String text, Map<String, String> options) {
        Endpoint endpoint = new Endpoint(text);
        List<String> jars = flag.getValue();
        Map<String, String> all = new LinkedHashMap<>(options);
        if (jars != null && endpoint.scheme().equals("jdbc")) {
            all.merge(OPTION, String.join(",", jars), (own, shared) -> own + "," + shared);
        }
        return new Side(endpoint, all);
    }
}
