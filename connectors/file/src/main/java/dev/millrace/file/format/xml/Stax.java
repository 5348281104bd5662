package dev.millrace.file.format.xml;

import com.ctc.wstx.api.WstxInputProperties;
import com.ctc.wstx.stax.WstxInputFactory;
import dev.millrace.sdk.batch.Batch;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** XML readers that never follow a DTD or an entity, and so never reach outside their input. */
public final class Stax {
    private static final XMLInputFactory WITH_NAMESPACES = factory(true);
    private static final XMLInputFactory FOR_FRAGMENTS = factory(false);

    private Stax() {}

    private static XMLInputFactory factory(boolean namespaces) {
        XMLInputFactory factory = new WstxInputFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        factory.setProperty(XMLInputFactory.IS_NAMESPACE_AWARE, namespaces);
        factory.setProperty(XMLInputFactory.IS_COALESCING, true);
        // Otherwise a flaw in text is thrown later, and unchecked.
        factory.setProperty("com.ctc.wstx.lazyParsing", false);
        factory.setProperty(WstxInputProperties.P_MAX_ELEMENT_DEPTH, Element.MAX_DEPTH + 1);
        factory.setProperty(WstxInputProperties.P_MAX_TEXT_LENGTH, Batch.MAX_RECORD_BYTES);
        factory.setProperty(WstxInputProperties.P_MAX_ATTRIBUTE_SIZE, Batch.MAX_RECORD_BYTES);
        return factory;
    }

    /** A reader for a whole document. */
    public static XMLStreamReader open(InputStream document) throws XMLStreamException {
        return WITH_NAMESPACES.createXMLStreamReader(document);
    }

    /** A reader for one element in UTF-8, whose prefixes were declared elsewhere and so count as part of its names. */
    static XMLStreamReader open(byte[] text, int from, int to) throws XMLStreamException {
        return FOR_FRAGMENTS.createXMLStreamReader(new ByteArrayInputStream(text, from, to - from), "UTF-8");
    }

    /** What is wrong, without the place, which is not the file's. */
    public static String describe(XMLStreamException flaw) {
        return String.valueOf(flaw.getMessage()).replaceFirst("(?s)\\.?\\s*\\n.*", "");
    }
}
