package dev.millrace.agent.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.millrace.agent.config.tree.Mistake;
import dev.millrace.agent.config.tree.Node;
import dev.millrace.agent.config.tree.XmlTree;
import dev.millrace.agent.config.tree.YamlTree;
import dev.millrace.engine.open.Connectors;
import dev.millrace.sdk.error.UsageException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One reading of a file, which notes every mistake in it. */
final class Reading {
    private static final long MOST_BYTES = 2 << 20;

    private final Path file;
    private final @Nullable String text;
    private final Path folder;
    private final Secrets secrets;
    private final List<Mistake> mistakes = new ArrayList<>();

    Reading(Path file, Map<String, String> environment) {
        this(file, null, environment);
    }

    /** Takes text to read in place of the file's own. */
    Reading(Path file, @Nullable String text, Map<String, String> environment) {
        this.file = file;
        this.text = text;
        folder = requireNonNull(file.toAbsolutePath().normalize().getParent());
        secrets = new Secrets(folder, environment);
    }

    Path file() {
        return file;
    }

    Secrets secrets() {
        return secrets;
    }

    Section root(List<String> known) {
        try (InputStream in =
                text == null ? Files.newInputStream(file) : new ByteArrayInputStream(text.getBytes(UTF_8))) {
            if ((text == null ? Files.size(file) : text.length()) > MOST_BYTES) {
                throw new UsageException(file + " has more than " + (MOST_BYTES >> 20) + " MB. Split it up.");
            }
            return section(
                    file.toString().toLowerCase(Locale.ROOT).endsWith(".xml") ? XmlTree.read(in) : YamlTree.read(in),
                    known);
        } catch (IOException failure) {
            throw new UsageException(
                    "Cannot read the configuration " + file
                            + ". Check the path. To start one, run millrace console, or copy examples/agent/millrace.yaml.",
                    failure);
        }
    }

    Section section(Node node, List<String> known) {
        return Section.of(node, known, secrets, this::note);
    }

    /** With the connections that the file names. */
    Ends ends(Section root, Connectors connectors, boolean thorough) {
        Map<String, Section> connections = new LinkedHashMap<>();
        root.section(Configuration.CONNECTIONS)
                .members()
                .forEach((name, member) -> connections.put(
                        name,
                        section(
                                member.value() instanceof Node.Text
                                        ? new Node.Members(
                                                member.line(),
                                                List.of(new Node.Member(member.line(), Ends.URL, member.value())))
                                        : member.value(),
                                List.of(Ends.URL, Ends.OPTIONS))));
        return new Ends(folder, connections, connectors, thorough);
    }

    void note(Mistake mistake) {
        mistakes.add(mistake);
    }

    void noting(Runnable work) {
        try {
            work.run();
        } catch (Mistake mistake) {
            note(mistake);
        }
    }

    void throwIfAny() {
        if (!mistakes.isEmpty()) {
            throw new UsageException(secrets.hide(mistakes.stream()
                    .sorted(Comparator.comparingInt(Mistake::line))
                    .map(mistake -> file + ":" + mistake.line() + ": " + mistake.getMessage())
                    .distinct()
                    .collect(joining("\n"))));
        }
    }
}
