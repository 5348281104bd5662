package dev.millrace.file.format.xml;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.millrace.sdk.connector.Option;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.parser.Chunker;
import dev.millrace.sdk.parser.Layout;
import dev.millrace.sdk.parser.Parser;
import dev.millrace.sdk.parser.ParserFactory;
import dev.millrace.sdk.parser.Planning;
import dev.millrace.sdk.schema.Column;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads XML. Each repeating element is a row, and its attributes and children are columns. */
public final class XmlFactory implements ParserFactory<XmlLayout> {
    private static final Option ELEMENT =
            Option.of("element", Option.Type.TEXT, "Element", "The name of the XML element that is a record.", null);
    private static final Pattern DECLARATION = Pattern.compile("\\s*<\\?xml[^>]*\\sencoding\\s*=\\s*[\"']([\\w.:-]+)");

    @Override
    public List<Option> parameters() {
        return List.of(ELEMENT);
    }

    @Override
    public Optional<Charset> encoding(byte[] head) {
        Matcher match = DECLARATION.matcher(new String(head, ISO_8859_1));
        try {
            // A declaration that reads as ASCII is not in UTF-16, whatever it says.
            return match.lookingAt() && !match.group(1).matches("(?i)utf-?16")
                    ? Optional.of(Charset.forName(match.group(1)))
                    : Optional.empty();
        } catch (IllegalArgumentException unknown) {
            throw new UsageException(
                    "The XML names the unknown encoding " + match.group(1)
                            + ". Name the right one with --from encoding=.",
                    unknown);
        }
    }

    @Override
    public XmlLayout plan(Planning planning) {
        return new ElementSearch(planning.content()).find(planning.parameters().text(ELEMENT), planning::notice);
    }

    @Override
    public List<Column> columns(XmlLayout file, List<Column> target) {
        return List.of();
    }

    @Override
    public Layout layout(XmlLayout file) {
        String wrapper = file.record() + "-list";
        return new Layout(
                file.start(),
                1,
                file.record(),
                file.record().isEmpty() ? Map.of() : Map.of(ELEMENT.name(), file.record()),
                Set.of(Layout.Trait.OPEN_COLUMNS),
                new Layout.Frame("<" + wrapper + ">\n", "</" + wrapper + ">\n", Map.of()));
    }

    @Override
    public Parser prepare(XmlLayout file) {
        return new XmlParser(file);
    }

    @Override
    public Optional<Chunker> prepareChunker(XmlLayout file) {
        return file.root().isEmpty() ? Optional.empty() : Optional.of(new XmlChunker(file));
    }
}
