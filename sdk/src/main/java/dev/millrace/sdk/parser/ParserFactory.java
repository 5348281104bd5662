package dev.millrace.sdk.parser;

import dev.millrace.sdk.connector.Option;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.Typing;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;

/**
 * A file format. For each file the engine calls {@link #plan} once, and then prepares a parser or chunker for each piece
 * of work, from several threads at once. A user's factory needs a constructor without arguments.
 *
 * @param <C> all that parsers need to know from planning. It must not change, and may travel to another process.
 */
public interface ParserFactory<C extends Serializable> {
    /** How a format's bytes are read. */
    enum Nature {
        /** In order, as UTF-8 whatever the file's encoding, and counted in lines. */
        TEXT,
        /** In order, as they are. */
        BINARY,
        /** In any order, from {@link Input#content}. The input's window is empty. */
        INDEXED
    }

    default Nature nature() {
        return Nature.TEXT;
    }

    /** The encoding that a text names in its first bytes. A byte-order mark and the user both overrule it. */
    default Optional<Charset> encoding(byte[] head) {
        return Optional.empty();
    }

    /** What users may set with {@code --from NAME=VALUE}. */
    default List<Option> parameters() {
        return List.of();
    }

    /** What users may set with {@code --from COLUMN.NAME=VALUE}. */
    default List<Option> columnParameters() {
        return List.of();
    }

    /**
     * Checks the parameters and looks at the file.
     *
     * @throws UsageException if a parameter makes no sense
     * @throws BadInputException if the file is not in this format
     */
    C plan(Planning planning);

    /**
     * The columns that parsers return; by default the target's. A column that is {@link Typing#DECLARED} keeps its type.
     * The type of any other is inferred, and one that is {@link Typing#INFERRED} is left out if it never has a value.
     *
     * @param target as in {@link Planning#target}
     */
    default List<Column> columns(C context, List<Column> target) {
        return target;
    }

    default Layout layout(C context) {
        return Layout.PLAIN;
    }

    Parser prepare(C context);

    /** A parser for one of an indexed file's sections, counted from 0. */
    default Parser prepare(C context, int section) {
        return prepare(context);
    }

    /** A chunker, if the format has one. It is used unless the parser is apportionable. */
    default Optional<Chunker> prepareChunker(C context) {
        return Optional.empty();
    }

    /** Whether the parser's {@code alignPortion} finds a true record boundary from any byte. */
    default boolean isParserApportionable(C context) {
        return false;
    }

    /** Whether the chunker's {@code alignPortion} finds a true record boundary from any byte. */
    default boolean isChunkerApportionable(C context) {
        return false;
    }
}
