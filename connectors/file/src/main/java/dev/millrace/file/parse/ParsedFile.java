package dev.millrace.file.parse;

import static java.util.Objects.requireNonNull;

import dev.millrace.file.disk.Data;
import dev.millrace.file.disk.Fingerprint;
import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.RawRecord;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.parser.BadInputException;
import dev.millrace.sdk.parser.Content;
import dev.millrace.sdk.parser.Input;
import dev.millrace.sdk.parser.InputState;
import dev.millrace.sdk.parser.Planning;
import dev.millrace.sdk.source.Emitter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One version of a file, with the format that reads it. Threads may share it. */
public final class ParsedFile {
    private static final int ALIGNING_BYTES = 8 << 10;
    private static final long LARGE_READ_BYTES =
            Math.max(512 << 10, Runtime.getRuntime().maxMemory() / 512);
    // No real record makes this many rows.
    private static final long MAX_ROWS_WITHOUT_READING = 20_000_000;

    private final Document document;
    private final Workers workers;
    private final Sizes sizes;
    private final Consumer<String> notices;
    private final Fingerprint fingerprint = new Fingerprint();
    private final Fingerprint ofStored;
    private final LineCounter lines = new LineCounter();
    private final Plan plan;
    private final Cutter cutter;
    private volatile double rowsPerByte;

    /** Plans a file. */
    public ParsedFile(
            Document document,
            Grammar grammar,
            Function<Content, Planning> planning,
            Workers workers,
            Sizes sizes,
            Consumer<String> notices) {
        this.document = document;
        this.workers = workers;
        this.sizes = sizes;
        this.notices = notices;
        ofStored = document.encoding().isUtf8() ? fingerprint : new Fingerprint();
        plan = with(pass -> grammar.plan(planning.apply(pass)));
        cutter = new Cutter(this, sizes);
    }

    public Document document() {
        return document;
    }

    public Outline outline() {
        return plan.outline();
    }

    /** The piece at an index, or null past the last. */
    public @Nullable Piece piece(int index) {
        return cutter.piece(index);
    }

    /** How much there is to parse, in bytes or sections; -1 if that is not known. */
    public long span() {
        return document.isIndexed()
                ? outline().layout().sections()
                : document.data().seekableSize().stream()
                        .map(size -> size - outline().layout().start())
                        .findAny()
                        .orElse(-1);
    }

    /** A piece's part of {@link #span()}. */
    public long span(Piece piece) {
        return document.isIndexed()
                ? 1
                : Math.min(piece.to(), document.data().seekableSize().orElse(piece.from())) - piece.from();
    }

    /** Going by the first that were parsed; 0 before any has been. */
    public double rowsPerByte() {
        return rowsPerByte;
    }

    /** How many records there are, which takes a pass over the file. */
    public long count() {
        return IntStream.iterate(0, index -> piece(index) != null, index -> index + 1)
                .mapToLong(index -> count(requireNonNull(piece(index)), 0))
                .sum();
    }

    /**
     * Emits the rows of a piece, and returns how many there were.
     *
     * @param beforeLargeRecord runs before a record is read that takes up much of the heap
     */
    public long read(
            Piece piece, Projection projection, long firstLocator, Emitter emitter, Runnable beforeLargeRecord) {
        return watch(beforeLargeRecord, pass -> {
            Converter converter = new Converter(projection, records(pass), firstLocator, emitter);
            parse(pass, piece, projection.names(), converter);
            return converter.finish();
        });
    }

    /** How many records of a piece start at or after an offset. */
    public long count(Piece piece, long floor) {
        long[] count = {0};
        parse(piece, new Block.Sink() {
            @Override
            public void accept(Block block) {
                count[0] += floor == 0
                        ? block.size()
                        : IntStream.range(0, block.size())
                                .filter(row -> block.start(row) >= floor)
                                .count();
            }

            @Override
            public boolean acceptWhole(Batch rows) {
                count[0] += rows.size();
                return true;
            }

            @Override
            public boolean wants(int column) {
                return false;
            }
        });
        return count[0];
    }

    /** Whether the file has a record. */
    public boolean hasRows() {
        try {
            for (int index = 0; ; index++) {
                Piece piece = document.isIndexed()
                        ? piece(index)
                        : index == 0 ? Piece.last(outline().layout().start()) : null;
                if (piece == null) {
                    return false;
                }
                parse(piece, block -> {
                    throw new Input.EndOfSample();
                });
            }
        } catch (Input.EndOfSample found) {
            return true;
        }
    }

    /** The records of some rows of a piece, by their numbers in it. */
    public Map<Long, RawRecord> recall(Piece piece, Projection projection, NavigableSet<Long> rows) {
        Map<Long, RawRecord> found = new HashMap<>();
        if (document.isIndexed()) {
            // They have no bytes of their own, and the engine has their values.
            return found;
        }
        try {
            watch(
                    () -> {},
                    pass -> parse(pass, piece, projection.names(), block -> {
                        for (long row : rows.subSet(block.firstRow(), block.firstRow() + block.size())) {
                            found.put(row, records(pass).of(block, (int) (row - block.firstRow()), projection));
                        }
                        if (found.size() == rows.size()) {
                            throw new Input.EndOfSample();
                        }
                    }));
        } catch (Input.EndOfSample done) {
            // The rest of the piece is not wanted.
        }
        return found;
    }

    /** The name of the whole content, which is the same whatever encoding it is said to have. */
    public Fingerprint fingerprint() {
        withStored(stored -> ofStored.advance(stored, Input.TO_THE_END));
        return ofStored;
    }

    /** Reads the bytes that {@link #fingerprint} names. */
    public <T> T withStored(Function<Content, T> reading) {
        return with(text -> {
            if (document.encoding().isUtf8()) {
                return reading.apply(text);
            }
            try (Data.Pass stored = document.stored().open()) {
                return reading.apply(stored);
            }
        });
    }

    /** The offset in what the parser sees of one in those bytes. */
    public long textOffset(long stored) {
        return withStored(content -> document.encoding().textLength(content, stored));
    }

    /** Reads the content, and turns what a parser says is wrong with it into a message. */
    public <T> T with(Function<Content, T> reading) {
        return watch(() -> {}, reading::apply);
    }

    private <T> T watch(Runnable beforeLargeRead, Function<Watched, T> reading) {
        try (Data.Pass pass = document.data().open()) {
            try {
                return reading.apply(new Watched(pass, beforeLargeRead));
            } catch (BadInputException flaw) {
                throw records(pass).explain(flaw);
            }
        } catch (MillraceException failure) {
            // A file that changed under a parser explains whatever the parser made of it.
            throw failure.getSuppressed().length > 0 && failure.getSuppressed()[0] instanceof MillraceException changed
                    ? changed
                    : failure;
        }
    }

    void parse(Piece piece, Block.Sink sink) {
        watch(() -> {}, pass -> parse(pass, piece, outline().names(), sink));
    }

    /** Reads up to an offset, which brings a stream's bytes into the cache, and returns false if the file ends first. */
    boolean readAhead(long to) {
        return with(pass -> fingerprint.advance(pass, to));
    }

    /** The start of a record at or after an offset and before a limit, or {@link Input#TO_THE_END}. */
    long align(long offset, long limit) {
        return with(pass -> plan.align(
                pass, new Piece(offset, limit, InputState.END_OF_FILE), Math.min(ALIGNING_BYTES, sizes.buffer())));
    }

    /** A record boundary in a piece, at or after an offset, or {@link Input#TO_THE_END}. */
    long chunk(Piece piece, long least) {
        return with(pass -> plan.chunk(pass, piece, (int) Math.min(sizes.buffer(), least - piece.from()), least));
    }

    private Block parse(Watched pass, Piece piece, List<String> names, Block.Sink sink) {
        boolean indexed = document.isIndexed();
        Block block = new Block(names, indexed ? sink : pass.guard(sink, piece), notices);
        // One more than there is, to see the end of a small file in one read.
        long length =
                Math.min(piece.to() - 1, document.data().seekableSize().orElse(Input.TO_THE_END)) - piece.from() + 1;
        plan.parse(pass, piece, (int) Math.max(1, Math.min(sizes.buffer(), length)), block);
        block.flush();
        return block;
    }

    private Records records(Content pass) {
        return new Records(document, pass, lines);
    }

    /** Content whose every read serves the fingerprint too, and is a chance to stop. */
    private final class Watched implements Content {
        private final Content content;
        private final Runnable beforeLargeRead;
        private long rowsSinceRead;

        Watched(Content content, Runnable beforeLargeRead) {
            this.beforeLargeRead = beforeLargeRead;
            this.content = content;
        }

        @Override
        public int read(long offset, byte[] into, int at, int length) {
            if (length > LARGE_READ_BYTES) {
                beforeLargeRead.run();
            }
            workers.checkCancelled();
            int count = content.read(offset, into, at, length);
            fingerprint.offer(offset, into, at, count);
            rowsSinceRead = 0;
            return count;
        }

        @Override
        public long size() {
            return content.size();
        }

        /** Stops a parser that writes the same record for ever. */
        Block.Sink guard(Block.Sink sink, Piece piece) {
            return new Block.Sink() {
                @Override
                public void accept(Block block) {
                    long bytes = block.end(block.size() - 1) - block.start(0);
                    if (rowsPerByte == 0 && block.start(0) >= 0 && bytes > 0) {
                        rowsPerByte = (double) block.size() / bytes;
                    }
                    rowsSinceRead += block.size();
                    if (rowsSinceRead > MAX_ROWS_WITHOUT_READING) {
                        throw Driver.stuck(Math.max(piece.from(), block.start(0)));
                    }
                    sink.accept(block);
                }

                @Override
                public boolean acceptWhole(Batch rows) {
                    return sink.acceptWhole(rows);
                }

                @Override
                public boolean wants(int column) {
                    return sink.wants(column);
                }

                @Override
                public int width() {
                    return sink.width();
                }
            };
        }
    }
}
