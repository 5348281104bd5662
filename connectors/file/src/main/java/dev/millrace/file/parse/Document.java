package dev.millrace.file.parse;

import dev.millrace.file.decode.Encoding;
import dev.millrace.file.disk.Data;
import dev.millrace.sdk.parser.ParserFactory;

/**
 * One file's bytes as its parser sees them.
 *
 * @param name for messages
 * @param stored the bytes before they are turned into UTF-8
 */
public record Document(String name, Data stored, Data data, ParserFactory.Nature nature, Encoding encoding) {
    boolean isText() {
        return nature == ParserFactory.Nature.TEXT;
    }

    boolean isIndexed() {
        return nature == ParserFactory.Nature.INDEXED;
    }
}
