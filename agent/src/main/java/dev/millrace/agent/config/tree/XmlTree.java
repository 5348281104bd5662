package dev.millrace.agent.config.tree;

import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/**
 * Reads XML as the tree that YAML would give. An attribute and a child element are both members. An element such as
 * {@code <task name="a">} is the member {@code a}, and those such as {@code <table>} make a list.
 */
public final class XmlTree {
    private static final Set<String> NAMED = Set.of("task", "flow", "connection", "option", "setting");
    private static final Set<String> LISTED = Set.of("table", "column", "item");
    private static final int DEEPEST = 20;

    private XmlTree() {}

    public static Node read(InputStream in) {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        try {
            XMLStreamReader xml = factory.createXMLStreamReader(in);
            while (!xml.isStartElement()) {
                xml.next();
            }
            if (!xml.getLocalName().equals("agent")) {
                throw new Mistake(xml.getLocation().getLineNumber(), "The root element must be <agent>.");
            }
            Node root = element(xml, 0).value();
            while (xml.hasNext()) {
                xml.next();
            }
            return root;
        } catch (XMLStreamException malformed) {
            throw new Mistake(
                    malformed.getLocation() == null
                            ? 1
                            : malformed.getLocation().getLineNumber(),
                    "This is not valid XML: "
                            + String.valueOf(malformed.getMessage()).replaceFirst("(?s).*Message: ", "")
                            + " Write & as &amp; and < as &lt;.");
        }
    }

    private static Node.Member element(XMLStreamReader xml, int depth) throws XMLStreamException {
        int line = xml.getLocation().getLineNumber();
        String tag = xml.getLocalName();
        String name = NAMED.contains(tag) ? xml.getAttributeValue(null, "name") : tag;
        if (name == null || depth > DEEPEST) {
            throw new Mistake(
                    line,
                    name == null
                            ? "<" + tag + "> needs a name attribute."
                            : "Elements are nested more than " + DEEPEST + " deep.");
        }
        List<Node.Member> members = new ArrayList<>();
        for (int index = 0; index < xml.getAttributeCount(); index++) {
            String attribute = xml.getAttributeLocalName(index);
            if (xml.getAttributeNamespace(index) == null && !(NAMED.contains(tag) && attribute.equals("name"))) {
                members.add(new Node.Member(line, attribute, new Node.Text(line, xml.getAttributeValue(index))));
            }
        }
        StringBuilder text = new StringBuilder();
        while (xml.next() != XMLStreamConstants.END_ELEMENT) {
            if (xml.isStartElement()) {
                members.add(element(xml, depth + 1));
            } else if (xml.isCharacters()) {
                text.append(xml.getText());
            }
        }
        if (members.isEmpty()) {
            return new Node.Member(
                    line, name, new Node.Text(line, text.toString().strip()));
        }
        if (!text.toString().isBlank()) {
            throw new Mistake(
                    line, "<" + tag + "> has both text and other parts. Put the text in an element of its own.");
        }
        boolean list = !Set.of("config", "from", "to", "rename", "type").contains(tag)
                && depth > 2
                && members.stream().allMatch(member -> LISTED.contains(member.name()));
        return new Node.Member(
                line,
                name,
                list
                        ? new Node.Items(
                                line, members.stream().map(Node.Member::value).toList())
                        : new Node.Members(line, members));
    }
}
