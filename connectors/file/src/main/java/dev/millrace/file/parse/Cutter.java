package dev.millrace.file.parse;

import dev.millrace.sdk.parser.Input;
import dev.millrace.sdk.parser.InputState;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Cuts a file into pieces, only as far as they are asked for, so that a load can start at once. Threads may share it. */
final class Cutter {
    private static final int CHUNKS_PER_PORTION = 4;

    private final ParsedFile file;
    private final Outline outline;
    private final OptionalLong size;
    private final long pieceBytes;
    private final List<Piece> pieces = new ArrayList<>();
    private long next;

    Cutter(ParsedFile file, Sizes sizes) {
        this.file = file;
        outline = file.outline();
        size = file.document().data().seekableSize();
        pieceBytes = sizes.pieceOf(file.document().data());
        next = outline.layout().start();
    }

    /** The piece at an index, or null past the last. */
    synchronized @Nullable Piece piece(int index) {
        if (file.document().isIndexed()) {
            return index < outline.layout().sections() ? Piece.last(index) : null;
        }
        while (index >= pieces.size() && next != Input.TO_THE_END) {
            List<Piece> more = cut(next);
            pieces.addAll(more);
            next = more.isEmpty() ? Input.TO_THE_END : more.get(more.size() - 1).to();
        }
        return index < pieces.size() ? pieces.get(index) : null;
    }

    private List<Piece> cut(long from) {
        if (!file.readAhead(from + 1)) {
            return List.of();
        }
        if (size.isPresent() && size.getAsLong() - from <= pieceBytes) {
            return List.of(Piece.last(from));
        }
        if (outline.parserApportionable()) {
            return List.of(portion(from, pieceBytes));
        }
        if (size.isEmpty() || !outline.chunkerApportionable()) {
            return List.of(chunk(Piece.last(from), from));
        }
        List<Piece> portions = new ArrayList<>();
        for (long start = from;
                start != Input.TO_THE_END
                        && portions.size() < Runtime.getRuntime().availableProcessors(); ) {
            portions.add(portion(start, CHUNKS_PER_PORTION * pieceBytes));
            start = portions.get(portions.size() - 1).to();
        }
        return portions.parallelStream()
                .flatMap(portion -> chunks(portion).stream())
                .toList();
    }

    private Piece portion(long from, long bytes) {
        long end = file.readAhead(from + bytes)
                ? file.align(from + Math.max(1, bytes - 1), Input.TO_THE_END)
                : Input.TO_THE_END;
        return Piece.upTo(from, end, InputState.END_OF_PORTION);
    }

    private List<Piece> chunks(Piece portion) {
        List<Piece> chunks = new ArrayList<>();
        for (long from = portion.from();
                from != portion.to();
                from = chunks.get(chunks.size() - 1).to()) {
            chunks.add(chunk(portion, from));
        }
        return chunks;
    }

    private Piece chunk(Piece within, long from) {
        Piece rest = new Piece(from, within.to(), within.ending());
        long end = file.chunk(rest, from + pieceBytes);
        return end == Input.TO_THE_END ? rest : new Piece(from, end, InputState.END_OF_CHUNK);
    }
}
