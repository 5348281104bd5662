package dev.millrace.file.format.csv;

import dev.millrace.file.format.header.Header;
import dev.millrace.sdk.connector.Option;
import dev.millrace.sdk.parser.Chunker;
import dev.millrace.sdk.parser.Layout;
import dev.millrace.sdk.parser.Parser;
import dev.millrace.sdk.parser.ParserFactory;
import dev.millrace.sdk.parser.Planning;
import dev.millrace.sdk.schema.Column;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads delimited text. */
public final class CsvFactory implements ParserFactory<CsvLayout> {
    private final char usualDelimiter;

    /** A factory that takes this delimiter when the content shows none. */
    public CsvFactory(char usualDelimiter) {
        this.usualDelimiter = usualDelimiter;
    }

    @Override
    public List<Option> parameters() {
        return CsvOptions.FOR_READING;
    }

    @Override
    public CsvLayout plan(Planning planning) {
        return new LayoutDetector(planning.content(), planning.parameters(), usualDelimiter, planning::notice)
                .detect(planning.target());
    }

    @Override
    public List<Column> columns(CsvLayout file, List<Column> target) {
        return file.header().columns();
    }

    @Override
    public Layout layout(CsvLayout file) {
        Set<Layout.Trait> traits = EnumSet.of(Layout.Trait.ALIGNS_ROUGHLY);
        if (file.exact()) {
            traits.add(Layout.Trait.STANDARD_NOTATION);
        }
        if (file.dialect().delimiter() == ';') {
            traits.add(Layout.Trait.DECIMAL_COMMA_LIKELY);
        }
        String opening = file.headerText().isEmpty() ? "" : file.headerText() + file.lineEnd();
        return new Layout(
                file.start(),
                1,
                "",
                file.detected(),
                traits,
                new Layout.Frame(opening, "", Map.of(Header.SKIP.name(), "0")));
    }

    @Override
    public Parser prepare(CsvLayout file) {
        return new CsvParser(file);
    }

    @Override
    public Optional<Chunker> prepareChunker(CsvLayout file) {
        return Optional.of(new CsvChunker(file.dialect()));
    }

    /** No place in a file shows whether it is inside quotes. */
    @Override
    public boolean isParserApportionable(CsvLayout file) {
        return file.dialect().quote() == Dialect.NONE && file.dialect().escape() == Dialect.NONE;
    }
}
