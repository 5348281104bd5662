package dev.millrace.agent.config;

import dev.millrace.agent.config.tree.Mistake;
import dev.millrace.agent.config.tree.Node;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.Suggestions;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Named values in a configuration file. Asking for one that is malformed throws a {@link Mistake} with its line. */
record Section(int line, Map<String, Node.Member> members, Secrets secrets) {
    /** Notes each name that is unknown or repeated. With no {@code known} names, any will do. */
    static Section of(Node node, Collection<String> known, Secrets secrets, Consumer<Mistake> mistakes) {
        Map<String, Node.Member> members = new LinkedHashMap<>();
        if (node instanceof Node.Members given) {
            for (Node.Member member : given.members()) {
                if (!known.isEmpty() && !known.contains(member.name())) {
                    mistakes.accept(new Mistake(
                            member.line(),
                            "Unknown name " + member.name() + ". " + Suggestions.forUnknown(member.name(), known)));
                } else if (members.putIfAbsent(member.name(), member) != null) {
                    mistakes.accept(new Mistake(member.line(), member.name() + " is given twice. Give it once."));
                }
            }
        } else if (!(node instanceof Node.Text text && text.text().isEmpty())) {
            mistakes.accept(new Mistake(node.line(), "Names with values are expected here, as in \"name: value\"."));
        }
        return new Section(node.line(), members, secrets);
    }

    /** These values, and those of another section that it has none for. */
    Section over(Section defaults) {
        Map<String, Node.Member> all = new LinkedHashMap<>(defaults.members);
        members.forEach((name, own) -> all.merge(
                name,
                own,
                (shared, same) ->
                        shared.value() instanceof Node.Members first && own.value() instanceof Node.Members second
                                ? new Node.Member(
                                        own.line(),
                                        name,
                                        new Node.Members(
                                                own.line(),
                                                Stream.concat(
                                                                first.members().stream()
                                                                        .filter(each -> second.members().stream()
                                                                                .noneMatch(other -> other.name()
                                                                                        .equals(each.name()))),
                                                                second.members().stream())
                                                        .toList()))
                                : own));
        return new Section(line, all, secrets);
    }

    boolean has(Object name) {
        return members.containsKey(name.toString());
    }

    int line(Object name) {
        return node(name).map(Node::line).orElse(line);
    }

    Optional<Node> node(Object name) {
        return Optional.ofNullable(members.get(name.toString())).map(Node.Member::value);
    }

    Optional<String> text(Object name) {
        return node(name).map(node -> {
            String text = text(node, name);
            if (text.isBlank()) {
                throw new Mistake(node.line(), name + " has no value. Give it one, or leave it out.");
            }
            return text;
        });
    }

    /** Makes something of a value, and puts its line on what that refuses. */
    <T> Optional<T> read(Object name, Function<String, T> reader) {
        return text(name).map(text -> at(line(name), () -> reader.apply(text)));
    }

    boolean flag(Object key) {
        return choice(key, List.of("true", "false")).filter("true"::equals).isPresent();
    }

    Optional<Long> number(Key key) {
        return read(key, text -> {
            if (!text.matches("\\d{1,18}")) {
                throw new UsageException(key + " must be a whole number.");
            }
            return Long.valueOf(text);
        });
    }

    <E extends Enum<E>> Optional<E> choice(Key key, E[] values) {
        List<String> names = Stream.of(values).map(Key::spell).toList();
        return choice(key, names).map(name -> values[names.indexOf(name)]);
    }

    /** A list, or text with commas. */
    List<String> list(Object name) {
        return node(name).stream()
                .flatMap(node -> node instanceof Node.Items list
                        ? list.items().stream().map(item -> text(item, name))
                        : Stream.of(text(node, name).split(",")).map(String::strip))
                .filter(item -> !item.isEmpty())
                .toList();
    }

    /** Any names with values. */
    Section section(Object name) {
        return of(node(name).orElse(new Node.Members(line, List.of())), List.of(), secrets, mistake -> {
            throw mistake;
        });
    }

    /** Each value's text, which may be empty. A list has commas. */
    Map<String, String> texts() {
        Map<String, String> texts = new LinkedHashMap<>();
        members.forEach((name, member) -> texts.put(
                name,
                member.value() instanceof Node.Items ? String.join(",", list(name)) : text(member.value(), name)));
        return texts;
    }

    String text(Node node, Object name) {
        if (node instanceof Node.Text text) {
            return secrets.fill(text);
        }
        throw new Mistake(node.line(), name + " must be a single value.");
    }

    static <T> T at(int line, Supplier<T> work) {
        try {
            return work.get();
        } catch (Mistake placed) {
            throw placed;
        } catch (MillraceException refused) {
            throw new Mistake(line, refused.getMessage());
        }
    }

    private Optional<String> choice(Object key, List<String> names) {
        return read(key, text -> {
            String name = text.toLowerCase(Locale.ROOT);
            if (!names.contains(name)) {
                throw new UsageException("Unknown " + key + " " + text + ". " + Suggestions.forUnknown(text, names));
            }
            return name;
        });
    }
}
