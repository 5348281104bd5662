package dev.millrace.file.parse;

import dev.millrace.sdk.connector.Option;
import dev.millrace.sdk.parser.ParserFactory;
import dev.millrace.sdk.parser.Planning;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;

/** A {@link ParserFactory} as the engine uses it, in this process or in another. Threads may share it. */
public interface Grammar {
    Declaration declaration();

    Optional<Charset> encoding(byte[] head);

    Plan plan(Planning planning);

    /** What a factory says before it has seen a file. */
    record Declaration(ParserFactory.Nature nature, List<Option> parameters, List<Option> columnParameters)
            implements Serializable {}
}
