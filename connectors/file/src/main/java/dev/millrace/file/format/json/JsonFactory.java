package dev.millrace.file.format.json;

import dev.millrace.sdk.connector.Option;
import dev.millrace.sdk.parser.BadInputException;
import dev.millrace.sdk.parser.Chunker;
import dev.millrace.sdk.parser.Content;
import dev.millrace.sdk.parser.Input;
import dev.millrace.sdk.parser.Layout;
import dev.millrace.sdk.parser.Parser;
import dev.millrace.sdk.parser.ParserFactory;
import dev.millrace.sdk.parser.Planning;
import dev.millrace.sdk.schema.Column;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads JSON, whose objects are rows and whose keys are columns. */
public final class JsonFactory implements ParserFactory<JsonLayout> {
    private static final Option PATH = Option.of(
            "path", Option.Type.TEXT, "Path", "Where a JSON document's array of records is, such as data.items.", null);

    private final boolean lines;

    /** A factory for JSON Lines, or for whole documents. */
    public JsonFactory(boolean lines) {
        this.lines = lines;
    }

    @Override
    public List<Option> parameters() {
        return List.of(PATH);
    }

    @Override
    public JsonLayout plan(Planning planning) {
        int first = Structure.peek(new Input(planning.content(), 0), "");
        if (first < 0 && !lines) {
            throw new BadInputException("is empty, so the export may have failed.");
        }
        if (lines
                && planning.parameters()
                        .text(PATH)
                        .map(RecordSearch.NO_PATH::equals)
                        .orElseGet(() -> first != '[' || !isOneArray(planning.content()))) {
            return JsonLayout.LINES;
        }
        RecordSearch search = new RecordSearch(planning.content());
        return planning.parameters().text(PATH).map(search::follow).orElseGet(() -> search.guess(planning::notice));
    }

    /** A file may be an array although its name says lines. */
    private static boolean isOneArray(Content content) {
        Input input = new Input(content, 0);
        Structure.peek(input, "");
        return new Structure(0).skip(input) && Structure.peek(input, "") < 0;
    }

    @Override
    public List<Column> columns(JsonLayout file, List<Column> target) {
        return List.of();
    }

    @Override
    public Layout layout(JsonLayout file) {
        return new Layout(
                file.start(),
                1,
                file.path(),
                file.path().isEmpty() ? Map.of() : Map.of(PATH.name(), file.path()),
                Set.of(Layout.Trait.OPEN_COLUMNS),
                new Layout.Frame(
                        "",
                        "",
                        file.lines()
                                ? Map.of("format", "jsonl", PATH.name(), RecordSearch.NO_PATH)
                                : Map.of("format", "json", PATH.name(), RecordSearch.NO_PATH)));
    }

    @Override
    public Parser prepare(JsonLayout file) {
        return file.lines() ? new LinesParser() : new ElementParser(file);
    }

    @Override
    public Optional<Chunker> prepareChunker(JsonLayout file) {
        return Optional.of(new ElementChunker());
    }

    @Override
    public boolean isParserApportionable(JsonLayout file) {
        return file.lines();
    }
}
