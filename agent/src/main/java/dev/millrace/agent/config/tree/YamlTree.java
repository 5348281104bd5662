package dev.millrace.agent.config.tree;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads YAML. Every scalar stays the text that it was written as, so {@code no} is no boolean and {@code 007} no number. */
public final class YamlTree {
    private static final int MOST_NODES = 1_000_000;
    private static final int DEEPEST = 20;

    private int nodes;

    private YamlTree() {}

    public static Node read(InputStream in) {
        LoaderOptions options = new LoaderOptions();
        options.setMaxAliasesForCollections(MOST_NODES);
        try {
            org.yaml.snakeyaml.nodes.Node root = new Yaml(options).compose(new UnicodeReader(in));
            return root == null ? new Node.Members(1, List.of()) : new YamlTree().convert(root, 0);
        } catch (MarkedYAMLException malformed) {
            // The library's own message quotes the line, which may hold a secret.
            int line = Objects.requireNonNullElse(malformed.getProblemMark(), malformed.getContextMark())
                            .getLine()
                    + 1;
            throw new Mistake(
                    line,
                    "This is not valid YAML: "
                            + malformed.getProblem().replace("but found another document", "it has a second document")
                            + ". Use spaces and no tabs, and quote a value that starts with one of %&*@ or has a colon, or ${...} inside braces.");
        } catch (YAMLException unreadable) {
            throw new Mistake(
                    1,
                    unreadable.getCause() instanceof IOException
                            ? "The file is not in UTF-8. Save it so."
                            : "This cannot be read as YAML: " + unreadable.getMessage() + ".");
        }
    }

    private Node convert(org.yaml.snakeyaml.nodes.Node node, int depth) {
        int line = node.getStartMark().getLine() + 1;
        if (++nodes > MOST_NODES || depth > DEEPEST) {
            throw new Mistake(
                    line,
                    "With its aliases, the file has more than " + MOST_NODES + " values or " + DEEPEST + " levels.");
        }
        if (node instanceof ScalarNode scalar) {
            if (scalar.getAnchor() != null && scalar.getValue().isEmpty()) {
                throw new Mistake(
                        line, "YAML takes &" + scalar.getAnchor() + " for an anchor. Put the value in quotes.");
            }
            return new Node.Text(line, scalar.getValue());
        }
        if (node instanceof SequenceNode list) {
            return new Node.Items(
                    line,
                    list.getValue().stream()
                            .map(item -> convert(item, depth + 1))
                            .toList());
        }
        List<Node.Member> members = new ArrayList<>();
        List<Node> merged = new ArrayList<>();
        for (NodeTuple pair : ((MappingNode) node).getValue()) {
            Node value = convert(pair.getValueNode(), depth + 1);
            if (pair.getKeyNode().getTag().equals(Tag.MERGE)) {
                merged.addAll(value instanceof Node.Items several ? several.items() : List.of(value));
            } else if (convert(pair.getKeyNode(), depth + 1) instanceof Node.Text name) {
                members.add(new Node.Member(name.line(), name.text(), value));
            } else {
                throw new Mistake(line, "A name must be plain text. Quote a value that has ${...} inside braces.");
            }
        }
        for (Node defaults : merged) {
            if (!(defaults instanceof Node.Members others)) {
                throw new Mistake(line, "Only names with values can be merged with <<.");
            }
            Set<String> own = members.stream().map(Node.Member::name).collect(Collectors.toSet());
            others.members().stream()
                    .filter(member -> !own.contains(member.name()))
                    .forEach(members::add);
        }
        return new Node.Members(line, members);
    }
}
