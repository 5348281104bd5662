package dev.millrace.file.encode;

import dev.millrace.sdk.parser.Content;
import java.util.function.Function;

/** The content of a file that is being appended to, which can be read whenever it is needed. */
public interface OldContent {
    <T> T read(Function<Content, T> reading);
}
