package dev.millrace.agent.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.millrace.agent.config.tree.Node;
import dev.millrace.agent.config.tree.YamlEdit;
import dev.millrace.engine.disk.Replacement;
import dev.millrace.engine.flow.Side;
import dev.millrace.engine.open.Connectors;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.Suggestions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One version of an agent's file, for a program that edits it. It may have no task, or not be there yet.
 *
 * @param environment fills its variables
 */
public record ConfigText(Path file, String text, Map<String, String> environment, Connectors connectors) {
    /** A connection as it is written, with no variable filled. */
    public record Connection(String url, Map<String, String> options) {
        /** What {@link #with} takes. */
        public Object entry() {
            Map<String, Object> entry = new LinkedHashMap<>(Map.of(Ends.URL, url));
            entry.put(Ends.OPTIONS, options);
            return options.isEmpty() ? url : entry;
        }
    }

    /** A connection with its variables filled, and what hides them. */
    public record Filled(Side side, Secrets secrets) {}

    public static ConfigText read(Path file, Connectors connectors) {
        try {
            return new ConfigText(file, Files.exists(file) ? Files.readString(file) : "", System.getenv(), connectors);
        } catch (IOException failure) {
            throw new UsageException(
                    "Cannot read the configuration " + file + ". Check its permissions, and that it is saved in UTF-8.",
                    failure);
        }
    }

    /** Checks all of it, as a run would. */
    public Configuration configuration() {
        return Configuration.read(reading(), connectors, true);
    }

    public Map<String, Connection> connections() {
        Map<String, Connection> all = new LinkedHashMap<>();
        withEnds(reading(), ends -> {
            ends.connections().forEach((name, section) -> {
                Map<String, String> options = new LinkedHashMap<>();
                section.section(Ends.OPTIONS)
                        .members()
                        .forEach((option, member) -> options.put(option, written(member.value())));
                all.put(
                        name,
                        new Connection(
                                section.node(Ends.URL).map(ConfigText::written).orElse(""), options));
            });
            return all;
        });
        return all;
    }

    /** One of them, as a source or as a target. */
    public Filled connection(String name, boolean source) {
        Reading reading = reading();
        Section use = reading.section(
                new Node.Members(
                        1, List.of(new Node.Member(1, Key.SOURCE.toString(), new Node.Text(1, Secrets.literal(name))))),
                List.of());
        return new Filled(
                withEnds(reading, ends -> {
                    if (!ends.connections().containsKey(name)) {
                        throw new UsageException("There is no connection " + name + ". "
                                + Suggestions.forUnknown(
                                        name, ends.connections().keySet()));
                    }
                    return ends.side(use, Key.SOURCE, source);
                }),
                reading.secrets());
    }

    /** The same with one entry of a group added, replaced, or for null removed. All comments stay. */
    public ConfigText with(String group, String name, @Nullable Object entry) {
        if (!isEditable()) {
            throw new UsageException("Only a YAML file can be changed from here. Edit " + file + " by hand.");
        }
        connections();
        return new ConfigText(file, YamlEdit.put(text, group, name, entry), environment, connectors);
    }

    /** The same with more variables. */
    public ConfigText given(Map<String, String> variables) {
        Map<String, String> all = new HashMap<>(environment);
        all.putAll(variables);
        return new ConfigText(file, text, all, connectors);
    }

    public boolean isEditable() {
        return !file.toString().toLowerCase(Locale.ROOT).endsWith(".xml");
    }

    /** Replaces the file in one step, unless it is no longer as it was, and says whether it did. */
    public boolean saveOver(ConfigText earlier) {
        try (Replacement next = new Replacement(file)) {
            next.out().write(text.getBytes(UTF_8));
            return next.publishIf(() -> read(file, connectors).text().equals(earlier.text()));
        } catch (IOException failure) {
            throw Replacement.failed(file, failure);
        }
    }

    /** Without the text and the variables, which hold secrets. */
    @Override
    public String toString() {
        return file.toString();
    }

    private Reading reading() {
        return new Reading(file, text, environment);
    }

    private <T> T withEnds(Reading reading, Function<Ends, T> work) {
        List<T> results = new ArrayList<>();
        reading.noting(() -> results.add(work.apply(reading.ends(reading.root(List.of()), connectors, false))));
        reading.throwIfAny();
        return results.get(0);
    }

    private static String written(Node node) {
        return node instanceof Node.Items list
                ? list.items().stream().map(ConfigText::written).collect(joining(","))
                : node instanceof Node.Text plain ? plain.text() : "";
    }
}
