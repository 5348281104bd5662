package dev.millrace.agent.config;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.millrace.agent.Task;
import dev.millrace.agent.config.tree.Mistake;
import dev.millrace.agent.config.tree.Node;
import dev.millrace.agent.config.tree.XmlTree;
import dev.millrace.agent.config.tree.YamlTree;
import dev.millrace.engine.open.Connectors;
import dev.millrace.sdk.connector.Endpoint;
import dev.millrace.sdk.error.UsageException;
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
import java.util.stream.Stream;

/**
 * The tasks in a YAML or XML file.
 *
 * @param secrets hides what the file took from elsewhere. Pass every message through it before showing it.
 */
public record Configuration(List<Task> tasks, Secrets secrets) {
    public static final String USUAL_FILE = "millrace.yaml";

    static final String CONNECTIONS = "connections";
    static final String STATE = "state";
    static final List<String> GROUPS = List.of("flows", "share", "subscribe");

    private static final long MOST_BYTES = 2 << 20;

    /** Whether a file's name is one that a configuration could have. */
    public static boolean isOne(String path) {
        return path.matches("(?is)(?!\\w{2,}:).*\\.(ya?ml|xml)");
    }

    /** Reads a file with the connectors on the class path and this process's environment. */
    public static Configuration read(Path file) {
        return read(file, Connectors.installed(), System.getenv(), true);
    }

    /**
     * Reads a file, and reaches nothing that it names.
     *
     * @param toRun whether to compile its handlers and check its keys too
     * @throws UsageException with every mistake, each with its line
     */
    public static Configuration read(Path file, Connectors connectors, Map<String, String> environment, boolean toRun) {
        Path folder = requireNonNull(file.toAbsolutePath().normalize().getParent());
        Secrets secrets = new Secrets(folder, environment);
        List<Mistake> mistakes = new ArrayList<>();
        Map<String, Task> tasks = new LinkedHashMap<>();
        noting(mistakes, () -> {
            Section root = Section.of(
                    tree(file),
                    Stream.concat(Stream.of(CONNECTIONS, STATE), GROUPS.stream())
                            .toList(),
                    secrets,
                    mistakes::add);
            Ends ends = new Ends(folder, connections(root, mistakes), connectors, toRun);
            TaskReader reader = new TaskReader(
                    ends,
                    root.has(STATE)
                            ? ends.endpoint(root, STATE)
                            : new Endpoint("sqlite:" + folder.resolve("millrace-state.db")),
                    mistakes::add);
            root.members().keySet().stream()
                    .filter(GROUPS::contains)
                    .forEach(group -> noting(
                            mistakes,
                            () -> root.section(group)
                                    .members()
                                    .forEach((name, member) -> noting(mistakes, () -> {
                                        Section given =
                                                Section.of(member.value(), TaskReader.KEYS, secrets, mistakes::add);
                                        Task task = reader.read(
                                                name,
                                                new Section(member.line(), given.members(), secrets),
                                                group.equals("subscribe"));
                                        if (tasks.put(name, task) != null) {
                                            throw new Mistake(
                                                    member.line(),
                                                    "Another task is named " + name + ". Give each its own name.");
                                        }
                                    }))));
            if (tasks.isEmpty() && mistakes.isEmpty()) {
                throw new Mistake(1, "There is nothing to run. Add a task under flows, share or subscribe.");
            }
        });
        if (!mistakes.isEmpty()) {
            throw new UsageException(secrets.hide(mistakes.stream()
                    .sorted(Comparator.comparingInt(Mistake::line))
                    .map(mistake -> file + ":" + mistake.line() + ": " + mistake.getMessage())
                    .distinct()
                    .collect(joining("\n"))));
        }
        return new Configuration(List.copyOf(tasks.values()), secrets);
    }

    private static Map<String, Section> connections(Section root, List<Mistake> mistakes) {
        Map<String, Section> connections = new LinkedHashMap<>();
        root.section(CONNECTIONS)
                .members()
                .forEach((name, member) -> connections.put(
                        name,
                        Section.of(
                                member.value() instanceof Node.Text
                                        ? new Node.Members(
                                                member.line(),
                                                List.of(new Node.Member(member.line(), Ends.URL, member.value())))
                                        : member.value(),
                                List.of(Ends.URL, Ends.OPTIONS),
                                root.secrets(),
                                mistakes::add)));
        return connections;
    }

    private static Node tree(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            if (Files.size(file) > MOST_BYTES) {
                throw new UsageException(
                        file + " has more than " + (MOST_BYTES >> 20) + " MB. Split it between agents.");
            }
            return file.toString().toLowerCase(Locale.ROOT).endsWith(".xml") ? XmlTree.read(in) : YamlTree.read(in);
        } catch (IOException failure) {
            throw new UsageException("Cannot read the configuration " + file + ". Check the path.", failure);
        }
    }

    private static void noting(List<Mistake> mistakes, Runnable work) {
        try {
            work.run();
        } catch (Mistake mistake) {
            mistakes.add(mistake);
        }
    }
}
