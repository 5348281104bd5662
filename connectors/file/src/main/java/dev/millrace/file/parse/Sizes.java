package dev.millrace.file.parse;

import dev.millrace.file.disk.Data;

/**
 * How much is read at a time. Results never depend on it.
 *
 * @param piece the bytes after which a new piece starts, at the next record
 * @param buffer the bytes that a parser is given at once, unless a record needs more
 */
public record Sizes(long piece, int buffer) {
    public static final Sizes DEFAULT = new Sizes(8 << 20, 128 << 10);

    // A stream's pieces wait in memory.
    private static final int STREAM_PIECE = 2 << 20;

    long pieceOf(Data data) {
        return data.seekableSize().isPresent() ? piece : Math.min(piece, STREAM_PIECE);
    }
}
