package dev.millrace.file.parse;

import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.parser.Content;
import dev.millrace.sdk.parser.Planning;
import dev.millrace.sdk.schema.Column;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** What a factory is given to plan a file with. */
public record FilePlanning(
        String name,
        Options parameters,
        Map<String, Options> columnParameters,
        List<Column> target,
        Content content,
        Consumer<String> notices)
        implements Planning {
    @Override
    public void notice(String message) {
        notices.accept(message);
    }
}
