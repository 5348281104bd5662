package dev.millrace.agent.config;

import dev.millrace.agent.config.tree.Mistake;
import dev.millrace.engine.feed.handler.HandlerConnector;
import dev.millrace.engine.feed.poll.PollOptions;
import dev.millrace.engine.flow.Side;
import dev.millrace.engine.open.Connectors;
import dev.millrace.sdk.connector.Connector;
import dev.millrace.sdk.connector.Endpoint;
import dev.millrace.sdk.connector.Option;
import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.Suggestions;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Makes sources and targets of what a file says.
 *
 * @param connections each with a {@code url} and perhaps {@code options}
 * @param thorough whether to check all that a run needs, such as keys
 */
record Ends(Path folder, Map<String, Section> connections, Connectors connectors, boolean thorough) {
    static final String URL = "url";
    static final String OPTIONS = "options";

    Endpoint endpoint(Section section, Object name) {
        return section.read(name, text -> {
                    Section connection = connections.get(text);
                    return connection == null
                            ? resolve(text)
                            : connection
                                    .read(URL, this::resolve)
                                    .orElseThrow(() -> new Mistake(connection.line(), "A connection needs a url."));
                })
                .orElseThrow();
    }

    /** The end that a task's key names, with the options under {@code from} or {@code to}. */
    Side side(Section task, Key key, boolean source) {
        Endpoint endpoint = key == Key.HANDLER
                ? task.read(key, code -> resolve(HandlerConnector.endpoint(code).text()))
                        .orElseThrow()
                : endpoint(task, key);
        Connector connector = connectors.find(endpoint);
        Section own = task.section(source ? Key.FROM : Key.TO);
        Section connection = connections.get(task.text(key).orElseThrow());
        Section given = connection == null ? own : own.over(connection.section(OPTIONS));
        List<Option> declared = new ArrayList<>(source ? connector.sourceOptions() : connector.targetOptions());
        if (source && task.has(Key.QUERY)) {
            declared.addAll(PollOptions.ALL);
        }
        Map<String, String> options = given.texts();
        // A connection may serve as a source in one task and as a target in another.
        List<Option> otherEnd = source ? connector.targetOptions() : connector.sourceOptions();
        options.keySet()
                .removeIf(name -> !own.has(name)
                        && find(declared, name).isEmpty()
                        && find(otherEnd, name).isPresent());
        if (task.has(Key.DRIVER) && find(declared, Key.DRIVER.toString()).isPresent()) {
            options.putIfAbsent(Key.DRIVER.toString(), String.join(",", task.list(Key.DRIVER)));
        }
        String owner = "the " + connector.name() + (source ? " source" : " target");

        options.replaceAll((name, value) -> Section.at(given.line(name), () -> {
            boolean free = source
                    && connector.checksOwnOptions()
                    && (name.contains(".") || options.keySet().stream().anyMatch(other -> isPath(declared, other)));
            if (!free) {
                Options unused = new Options(owner, declared, Map.of(name, value));
            }
            return find(declared, name)
                    .map(option -> prepare(option, value, task.secrets()))
                    .orElse(value);
        }));
        Side side = new Side(endpoint, options);
        if (thorough) {
            Section.at(task.line(key), () -> {
                connector.check(endpoint, Options.unchecked(options), source);
                return side;
            });
        }
        return side;
    }

    private String prepare(Option option, String value, Secrets secrets) {
        if (option.secret()) {
            return secrets.keep(value);
        }
        return option.type() == Option.Type.PATHS ? Connectors.resolvePaths(value, folder) : value;
    }

    private Endpoint resolve(String text) {
        if (text.matches("[\\w-]{2,}") && !Files.exists(folder.resolve(text))) {
            throw new UsageException("There is no connection or file " + text + ". "
                    + Suggestions.forUnknown(text, connections.keySet()));
        }
        Endpoint written = new Endpoint(text);
        Connector connector = connectors.find(written);
        Endpoint endpoint = connector.resolve(written, folder);
        connector.identify(endpoint);
        return endpoint;
    }

    /** A plug-in, which a path names, has options of its own. */
    private static boolean isPath(List<Option> declared, String name) {
        return find(declared, name)
                .filter(option -> option.type() == Option.Type.PATHS)
                .isPresent();
    }

    private static Optional<Option> find(List<Option> options, String name) {
        return options.stream().filter(option -> option.name().equals(name)).findFirst();
    }
}
