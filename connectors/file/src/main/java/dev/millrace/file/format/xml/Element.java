package dev.millrace.file.format.xml;

import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.internal.values.JsonText;
import dev.millrace.sdk.parser.BadInputException;
import dev.millrace.sdk.parser.Form;
import dev.millrace.sdk.parser.Output;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/** One element of a record, and its way into columns and JSON. */
final class Element {
    static final int MAX_DEPTH = 500;

    private static final int MAX_PARTS = 500_000;

    private final String name;
    private Map<String, String> attributes = Map.of();
    // Strings and elements.
    private final List<Object> content = new ArrayList<>(1);
    private boolean nil;

    private Element(String name) {
        this.name = name;
    }

    static BadInputException tooDeep() {
        return new BadInputException("is nested more than " + MAX_DEPTH + " levels deep, which is the limit.");
    }

    static Element parse(byte[] text, int from, int to) throws XMLStreamException {
        XMLStreamReader reader = Stax.open(text, from, to);
        try {
            reader.nextTag();
            Element element = read(reader, 1, new AtomicInteger());
            // Anything but the end is a flaw, which the reader throws.
            while (reader.hasNext()) {
                reader.next();
            }
            return element;
        } finally {
            reader.close();
        }
    }

    private static Element read(XMLStreamReader reader, int depth, AtomicInteger parts) throws XMLStreamException {
        if (depth > MAX_DEPTH) {
            throw tooDeep();
        }
        if (parts.addAndGet(1 + reader.getAttributeCount()) > MAX_PARTS) {
            throw new BadInputException("has a record with more than " + MAX_PARTS
                    + " elements and attributes, which is the limit. Name a smaller one with --from element=.");
        }
        Element element = new Element(reader.getLocalName());
        for (int index = 0; index < reader.getAttributeCount(); index++) {
            String name = reader.getAttributeLocalName(index);
            if (name.equals("xsi:nil")) {
                element.nil = reader.getAttributeValue(index).matches("true|1");
            } else if (!name.equals("xmlns") && !name.startsWith("xmlns:")) {
                element.attributes = element.attributes.isEmpty() ? new LinkedHashMap<>() : element.attributes;
                element.attributes.put(name, reader.getAttributeValue(index));
            }
        }
        for (int event = reader.next(); event != XMLStreamConstants.END_ELEMENT; event = reader.next()) {
            if (event == XMLStreamConstants.START_ELEMENT) {
                element.content.add(read(reader, depth + 1, parts));
            } else if (event != XMLStreamConstants.COMMENT && event != XMLStreamConstants.PROCESSING_INSTRUCTION) {
                element.content.add(reader.getText());
            }
        }
        return element;
    }

    /** Puts each attribute and child as a column, and any text as a column of the element's own name. */
    void putFields(Output row) {
        members("", name).forEach((field, values) -> {
            int column = row.column(field);
            Object only = values.size() == 1 ? simplify(values.get(0)) : values;
            if (only instanceof String text) {
                row.put(column, text.isEmpty() ? Form.QUOTED : Form.PLAIN, text);
            } else if (only != null) {
                ByteSink json = new ByteSink(64);
                writeJson(only, json);
                row.put(column, Form.JSON, json.array(), 0, json.size());
            }
        });
    }

    private Map<String, List<Object>> members(String attributePrefix, String textName) {
        Map<String, List<Object>> members = new LinkedHashMap<>();
        BiConsumer<String, Object> add = (key, value) ->
                members.computeIfAbsent(key, unseen -> new ArrayList<>(1)).add(value);
        attributes.forEach((key, value) -> add.accept(attributePrefix + key, value));
        if (hasText()) {
            add.accept(textName, text());
        } else {
            content.stream()
                    .filter(Element.class::isInstance)
                    .forEach(child -> add.accept(((Element) child).name, child));
        }
        return members;
    }

    private boolean hasChildren() {
        return content.stream().anyMatch(Element.class::isInstance);
    }

    private boolean hasText() {
        return content.stream().anyMatch(part -> part instanceof String text && !text.isBlank());
    }

    /** The text. Where it is mixed with elements it keeps them as markup, since no object could keep their order. */
    private String text() {
        return hasChildren()
                ? markup()
                : content.size() == 1
                        ? (String) content.get(0)
                        : content.stream().map(String.class::cast).collect(joining());
    }

    private String markup() {
        StringBuilder markup = new StringBuilder();
        for (Object part : content) {
            if (part instanceof Element child) {
                markup.append('<').append(child.name);
                child.attributes.forEach((key, value) -> markup.append(' ')
                        .append(key)
                        .append("=\"")
                        .append(escape(value).replace("\"", "&quot;"))
                        .append('"'));
                markup.append('>')
                        .append(child.markup())
                        .append("</")
                        .append(child.name)
                        .append('>');
            } else {
                markup.append(escape((String) part));
            }
        }
        return markup.toString();
    }

    private static String escape(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;");
    }

    /** An element that has nothing but text is that text, or null if it says that it is. */
    private static @Nullable Object simplify(Object value) {
        if (value instanceof Element element
                && element.attributes.isEmpty()
                && (element.hasText() || !element.hasChildren())) {
            return element.nil && element.content.isEmpty() ? null : element.text();
        }
        return value;
    }

    private static void writeJson(@Nullable Object value, ByteSink out) {
        if (value instanceof String text) {
            JsonText.quote(text, out);
        } else if (value instanceof List<?> values) {
            for (int index = 0; index < values.size(); index++) {
                out.put(index == 0 ? '[' : ',');
                writeJson(simplify(values.get(index)), out);
            }
            out.put(']');
        } else if (value instanceof Element element) {
            char before = '{';
            for (Map.Entry<String, List<Object>> member :
                    element.members("@", "#text").entrySet()) {
                out.put(before);
                before = ',';
                JsonText.quote(member.getKey(), out);
                out.put(':');
                writeJson(
                        member.getValue().size() == 1
                                ? simplify(member.getValue().get(0))
                                : member.getValue(),
                        out);
            }
            out.put('}');
        } else {
            out.put("null");
        }
    }
}
