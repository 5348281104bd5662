package dev.millrace.file.format.xlsx;

import dev.millrace.file.decode.Archive;
import dev.millrace.file.decode.Expansion;
import dev.millrace.file.format.xml.Stax;
import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.parser.BadInputException;
import dev.millrace.sdk.parser.Content;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/** One XML file in a workbook, as it is being read. For one thread. */
final class Part implements AutoCloseable {
    private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

    private final String name;
    private final InputStream in;
    private final XMLStreamReader reader;

    Part(Content workbook, Archive.Entry entry, Expansion expansion) {
        name = entry.name();
        in = entry.open(workbook, expansion);
        try {
            reader = Stax.open(in);
        } catch (XMLStreamException flaw) {
            throw damaged(flaw);
        }
    }

    /** Moves to the next start tag, and returns its name; or null at the end tag of {@code within}, or of the part. */
    @Nullable
    String next(String within) {
        try {
            while (reader.hasNext()) {
                int event = reader.next();
                if (event == XMLStreamConstants.START_ELEMENT) {
                    return reader.getLocalName();
                }
                if (event == XMLStreamConstants.END_ELEMENT
                        && reader.getLocalName().equals(within)) {
                    return null;
                }
                if (event == XMLStreamConstants.DTD) {
                    throw new BadInputException("has a DOCTYPE in " + name
                            + ", which no workbook does, and whose entities could read other files.");
                }
            }
            return null;
        } catch (XMLStreamException flaw) {
            throw damaged(flaw);
        }
    }

    /** Moves to the next start tag of a name, or returns false as {@link #next} ends. */
    boolean find(String element, String within) {
        String found;
        do {
            found = next(within);
        } while (found != null && !found.equals(element));
        return found != null;
    }

    /** The current tag's attribute of this name in any namespace, or the empty string. */
    String attribute(String attribute) {
        return Objects.toString(reader.getAttributeValue(null, attribute), "");
    }

    String text() {
        try {
            return reader.getElementText();
        } catch (XMLStreamException flaw) {
            throw damaged(flaw);
        }
    }

    /** The runs of a string up to the end of {@code within}, without the phonetic ones. */
    String richText(String within) {
        StringBuilder text = new StringBuilder();
        for (String element = next(within); element != null; element = next(within)) {
            if (element.equals("rPh")) {
                find("", element);
            } else if (element.equals("t") && text.append(text()).length() > Batch.MAX_RECORD_BYTES) {
                throw new BadInputException(
                        "has a cell that is over the limit of " + (Batch.MAX_RECORD_BYTES >> 20) + " MB.");
            }
        }
        return unescape(text.toString());
    }

    /** Workbooks write a character that XML lacks as {@code _x0001_}. */
    static String unescape(String text) {
        return !text.contains("_x")
                ? text
                : ESCAPE.matcher(text)
                        .replaceAll(match ->
                                Matcher.quoteReplacement(String.valueOf((char) Integer.parseInt(match.group(1), 16))));
    }

    /** Reads what is left, since only the end shows whether the part matches its checksum. */
    void drain() {
        find("", "");
    }

    private BadInputException damaged(XMLStreamException flaw) {
        return new BadInputException(
                "is damaged in " + name + ": " + Stax.describe(flaw) + ". Fetch or save it again.");
    }

    @Override
    public void close() {
        try (in) {
            reader.close();
        } catch (IOException | XMLStreamException irrelevant) {
            // It was only being read.
        }
    }
}
