package dev.millrace.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.app.cli.Millrace;
import dev.millrace.app.show.ConnectorManual;
import dev.millrace.engine.feed.poll.PollOptions;
import dev.millrace.engine.open.Connectors;
import dev.millrace.sdk.connector.Connector;
import dev.millrace.sdk.connector.Option;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** Generates the manual's reference from what commands and connectors declare. {@code -Dregenerate} rewrites it. */
class ReferenceTest {
    private static final Path DOCS = Path.of("../docs");

    @Test
    void theReferenceHasEveryFlagAndOptionAsItIsDeclared() throws IOException {
        Path page = DOCS.resolve("reference.md");
        if (System.getProperty("regenerate") != null) {
            Files.writeString(page, reference());
        }
        assertThat(page).as("regenerate it with -Dregenerate").hasContent(reference());
    }

    @Test
    void everyFlagAndOptionThatAnotherPageExplainsIsInIt() throws IOException {
        Pattern table = Pattern.compile("(?m)^\\| (Flag|Option|`--from`|`--to`) \\|.*\\n\\|-.*\\n((?:\\|.*\\n)+)");
        List<String> names = new ArrayList<>();
        for (File page : DOCS.toFile().listFiles((docs, name) -> name.endsWith(".md"))) {
            table.matcher(Files.readString(page.toPath()))
                    .results()
                    .flatMap(found -> Pattern.compile("(?m)^\\| `(?:--from )?([a-z-]+)")
                            .matcher(found.group(2))
                            .results())
                    .forEach(name -> names.add("`" + name.group(1)));
        }
        assertThat(names).hasSizeGreaterThan(50);
        assertThat(names.stream().filter(Predicate.not(reference()::contains))).isEmpty();
    }

    private static String reference() {
        StringBuilder page = new StringBuilder(
                "# Reference\n\nEvery flag and option, generated from what the program declares. All commands also take `--help` and `--verbose`.\n");
        Map<String, String> first = new HashMap<>();
        Millrace.model().getSubcommands().values().forEach(command -> describe(command, first, page));
        for (Connector connector : Connectors.installed().all().stream()
                .sorted(Comparator.comparing(Connector::name))
                .toList()) {
            if (connector.getClass().getName().matches("dev.millrace.(sql|file|bus|code|engine|agent).*")) {
                page.append("\n## The connector ")
                        .append(connector.name())
                        .append("\n\n`")
                        .append(connector.form())
                        .append("`\n");
                options(connector.sourceOptions(), connector.targetOptions(), page);
            }
        }
        options(PollOptions.ALL, List.of(), page.append("\n## Pollers\n"));
        return page.toString();
    }

    /** A flag that means the same as in an earlier command is only named. */
    private static void describe(CommandLine command, Map<String, String> first, StringBuilder page) {
        CommandSpec spec = command.getCommandSpec();
        String name = spec.qualifiedName().substring("millrace ".length());
        List<String> rows = new ArrayList<>();
        Map<String, List<String>> shared = new LinkedHashMap<>();
        spec.options().stream()
                .filter(flag -> !flag.inherited() && !flag.hidden())
                .forEach(flag -> {
                    String row = row(
                            flag.longestName() + (flag.arity().max() == 0 ? "" : " " + flag.paramLabel()),
                            String.join(" ", flag.description()));
                    String earlier = first.putIfAbsent(row, name);
                    (earlier == null ? rows : shared.computeIfAbsent(earlier, unseen -> new ArrayList<>()))
                            .add(earlier == null ? row : "`" + flag.longestName() + "`");
                });
        if (command.getSubcommands().isEmpty()) {
            page.append("\n## ")
                    .append(name)
                    .append("\n\n")
                    .append(String.join(" ", spec.usageMessage().description()))
                    .append('\n');
            page.append(rows.isEmpty() ? "" : "\n| Flag | Meaning |\n|---|---|\n" + String.join("", rows));
            shared.forEach(
                    (other, flags) -> page.append("\nAs for `" + other + "`: " + String.join(", ", flags) + ".\n"));
        }
        command.getSubcommands().values().forEach(inner -> describe(inner, first, page));
    }

    private static void options(List<Option> from, List<Option> to, StringBuilder page) {
        page.append(from.isEmpty() && to.isEmpty() ? "" : "\n| Option | Meaning | In |\n|---|---|---|\n");
        Stream.concat(from.stream(), to.stream())
                .distinct()
                .forEach(option -> page.append(
                                row(option.name(), ConnectorManual.help(option)).strip())
                        .append(
                                !to.contains(option)
                                        ? " `--from` |\n"
                                        : from.contains(option) ? " both |\n" : " `--to` |\n"));
    }

    private static String row(String name, String help) {
        return "| `" + name.replace("|", "\\|") + "` | "
                + help.replaceAll("[|*<_\\\\]", "\\\\$0").replace("%%", "%") + " |\n";
    }
}
