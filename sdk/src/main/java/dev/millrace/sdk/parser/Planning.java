package dev.millrace.sdk.parser;

import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.schema.Column;
import java.util.List;
import java.util.Map;

/** What a factory has to plan one file with. It is valid only during {@link ParserFactory#plan}. */
public interface Planning {
    /** The file's name, as messages give it. */
    String name();

    /** The values of {@link ParserFactory#parameters}. */
    Options parameters();

    /** The values of {@link ParserFactory#columnParameters}, by column, for the columns that were given any. */
    Map<String, Options> columnParameters();

    /** The columns of the target table, with their sizes; none if there is no such table. */
    List<Column> target();

    Content content();

    /** Tells the user something about the file that is not a failure. */
    void notice(String message);
}
