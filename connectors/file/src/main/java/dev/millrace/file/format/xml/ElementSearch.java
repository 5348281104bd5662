package dev.millrace.file.format.xml;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.parser.BadInputException;
import dev.millrace.sdk.parser.Content;
import dev.millrace.sdk.parser.Input;
import dev.millrace.sdk.text.Ascii;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Finds a document's root, and the element that repeats in its first part. */
final class ElementSearch {
    private static final int HEAD_BYTES = 4 << 20;
    private static final Pattern ATTRIBUTE = Pattern.compile("\\s(?!xmlns|xsi:)[^\\s=\"']++\\s*+=");

    private final Input input;
    private final Markup markup = new Markup();
    private int end;
    private boolean childless;
    private boolean hasText;

    ElementSearch(Content content) {
        input = new Input(content, 0);
    }

    XmlLayout find(Optional<String> chosen, Consumer<String> notices) {
        while (advance() && !markup.opens()) {
            if (markup.type() == Markup.Type.DECLARATION
                    && markup.name(input.bytes()).equals("ENTITY")) {
                throw XmlLayout.hasEntities();
            }
        }
        if (!markup.opens() || input.remaining() == 0) {
            throw new BadInputException("has no XML element, so the export may have failed.");
        }
        String root = markup.name(input.bytes());
        boolean hasAttributes = ATTRIBUTE
                .matcher(new String(input.bytes(), input.position(), end - input.position(), UTF_8))
                .find();
        XmlLayout alone = new XmlLayout("", root, input.offset());
        long start = input.offset() + end - input.position();
        if (markup.type() == Markup.Type.EMPTY) {
            requireClear(root, chosen.isEmpty() && hasAttributes);
            return chosen.equals(Optional.of(root)) ? alone : new XmlLayout("", "", start);
        }
        if (!input.reserve(end - input.position() + 1)) {
            throw XmlLayout.cutShort();
        }
        end = (int) (start - input.offset()) + input.position();
        if (chosen.isPresent()) {
            if (!chosen.get().equals(root)) {
                lookFor(chosen.get(), root, notices);
            } else if (hasAttributes || !repeats(root)) {
                return alone;
            }
            return new XmlLayout(root, chosen.get(), start);
        }
        Optional<String> record = repeating();
        if (childless) {
            requireClear(root, hasAttributes || hasText);
            return new XmlLayout(root, "", start);
        }
        record.ifPresent(name -> notices.accept(
                "took each <" + name + "> as a record. To take another element, use --from element=NAME."));
        return record.map(name -> new XmlLayout(root, name, start)).orElse(alone);
    }

    /** A file that spells its records otherwise must not pass for an empty one. */
    private void lookFor(String record, String root, Consumer<String> notices) {
        String alike = plain(root).equals(plain(record)) ? root : null;
        String first = null;
        while (advance()) {
            if (markup.opens()) {
                String name = markup.name(input.bytes());
                if (name.equals(record) || input.offset() >= HEAD_BYTES) {
                    return;
                }
                first = first == null ? name : first;
                alike = plain(name).equals(plain(record)) ? name : alike;
            }
        }
        if (alike != null) {
            throw new BadInputException(
                    "has no <" + record + ">, but it has <" + alike + ">. Read it with --from element=" + alike + ".");
        }
        if (first != null) {
            notices.accept("has no <" + record + ">, so it counts as empty. Its first element is <" + first + ">.");
        }
    }

    private static String plain(String name) {
        return name.substring(name.indexOf(':') + 1).toLowerCase(Locale.ROOT);
    }

    private static void requireClear(String root, boolean hasValues) {
        if (hasValues) {
            throw new BadInputException("has only the element <" + root
                    + ">, which may be a record or a list without any. Use --from element=" + root
                    + " if it is a record, or else name the element that the list would have.");
        }
    }

    /** Whether this is the element that would be detected. */
    private boolean repeats(String name) {
        try {
            return repeating().equals(Optional.of(name));
        } catch (BadInputException unclear) {
            return false;
        }
    }

    /** Moves to the next text or markup, or returns false at the end. */
    private boolean advance() {
        input.consume(Math.max(0, end - input.position()));
        end = 0;
        for (int wanted = 1; input.reserve(wanted); wanted = input.remaining() + 1) {
            end = markup.next(input.bytes(), input.position(), input.limit());
            if (end != Markup.UNFINISHED) {
                return true;
            }
        }
        input.consume(input.remaining());
        end = 0;
        return false;
    }

    /** The shallowest element that comes twice in a row of siblings, with ones that have fields before ones that do not. */
    private Optional<String> repeating() {
        Map<String, Integer> ranks = new LinkedHashMap<>();
        Deque<Set<String>> siblings = new ArrayDeque<>(List.of(new HashSet<>()));
        Deque<String> open = new ArrayDeque<>();
        Set<String> withFields = new HashSet<>();
        Set<String> top = siblings.getFirst();
        while (!siblings.isEmpty() && input.offset() < HEAD_BYTES && advance()) {
            if (markup.opens()) {
                String name = markup.name(input.bytes());
                withFields.add(open.isEmpty() ? "" : open.getFirst());
                if (Ascii.find(input.bytes(), input.position(), end, '=', '=') < end) {
                    withFields.add(name);
                }
                if (!siblings.getFirst().add(name)) {
                    ranks.merge(name, siblings.size(), Math::min);
                }
                if (markup.type() == Markup.Type.OPEN) {
                    siblings.push(new HashSet<>());
                    open.push(name);
                }
                if (open.size() > Element.MAX_DEPTH) {
                    throw Element.tooDeep();
                }
            } else if (markup.type() == Markup.Type.CLOSE) {
                siblings.pop();
                open.poll();
            } else if (top.isEmpty()) {
                String text = new String(input.bytes(), input.position(), end - input.position(), UTF_8);
                hasText |= markup.type() == Markup.Type.TEXT ? !text.isBlank() : text.startsWith("<![CDATA[");
            }
        }
        childless = top.isEmpty();
        ranks.replaceAll((name, depth) -> withFields.contains(name) ? depth : depth + Element.MAX_DEPTH);
        if (top.size() == 1
                && withFields.containsAll(top)
                && ranks.values().stream().allMatch(rank -> rank > Element.MAX_DEPTH)) {
            return top.stream().findFirst();
        }
        int best = ranks.values().stream().min(Integer::compare).orElse(0);
        List<String> names = ranks.keySet().stream()
                .filter(name -> ranks.getOrDefault(name, 0) == best)
                .toList();
        if (names.size() > 1) {
            throw new BadInputException("has several elements that repeat. Choose one with "
                    + names.stream()
                            .limit(10)
                            .map(name -> "--from element=" + name)
                            .collect(joining(" or ")) + ".");
        }
        return names.stream().findFirst();
    }
}
