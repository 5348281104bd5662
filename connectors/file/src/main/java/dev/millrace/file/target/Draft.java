package dev.millrace.file.target;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.file.decode.Compression;
import dev.millrace.file.encode.BinaryEncoder;
import dev.millrace.file.encode.Encoder;
import dev.millrace.file.encode.TextEncoder;
import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.EncodedRows;
import dev.millrace.sdk.parser.Content;
import dev.millrace.sdk.target.Refusal;
import dev.millrace.sdk.text.Lines;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The new content of a file, as it is put together. Threads may encode side by side; one at a time does the rest. */
final class Draft {
    private static final int COPY_BYTES = 1 << 20;

    private final Encoder encoder;
    private final Compression compression;
    private final Staging staging;
    private final Map<Batch, List<Refusal>> refusals = Collections.synchronizedMap(new IdentityHashMap<>());
    private boolean started;
    private String mark = "";
    private String opening = "";
    private long openingEnd;
    private long firstRow;

    /** Where the bytes go. */
    interface Staging {
        long size() throws IOException;

        void write(byte[] bytes, int from, int length) throws IOException;

        void truncate(long size) throws IOException;

        /** Puts other bytes in place of the first {@code length}. */
        void replaceStart(long length, ByteSink start) throws IOException;
    }

    Draft(Encoder encoder, Compression compression, Staging staging) {
        this.encoder = encoder;
        this.compression = compression;
        this.staging = staging;
    }

    /** Leaves out the rows that the format cannot hold, for {@link #add} to report. */
    EncodedRows encode(Batch batch) {
        Map<Integer, String> unfit = encoder.unfit(batch);
        Batch fit = batch;
        if (!unfit.isEmpty()) {
            refusals.put(
                    batch,
                    unfit.entrySet().stream()
                            .map(row -> Refusal.of(batch, row.getKey(), row.getValue()))
                            .toList());
            fit = batch.select(IntStream.range(0, batch.size())
                    .filter(row -> !unfit.containsKey(row))
                    .toArray());
        }
        return new EncodedRows(
                fit.size() == 0 ? new ByteSink(0) : compression.compress(encoder.encode(fit)), batch.size());
    }

    boolean isStarted() {
        return started;
    }

    /** Writes what comes before the rows of a new file. */
    void start() throws IOException {
        start(null, new byte[0]);
    }

    /** Writes what comes before the new rows, which in an append is the old byte-order mark and content. */
    void start(@Nullable Content old, byte[] oldMark) throws IOException {
        started = true;
        if (encoder instanceof TextEncoder text) {
            mark = new String(oldMark, UTF_8);
            opening = mark + text.opening();
            write(opening);
            openingEnd = staging.size();
            if (old != null) {
                keep(old, text);
            }
            firstRow = staging.size();
        } else {
            ((BinaryEncoder) encoder).begin(new BufferedOutputStream(stream(), 64 << 10));
        }
    }

    private void keep(Content old, TextEncoder text) throws IOException {
        byte last = '\n';
        InputStream rest = old.stream(text.keptFrom());
        for (byte[] block = rest.readNBytes(COPY_BYTES); block.length > 0; block = rest.readNBytes(COPY_BYTES)) {
            write(compression.compress(ByteSink.of(block)));
            last = block[block.length - 1];
        }
        write(Lines.isBreak(last) ? "" : text.lineEnd());
    }

    /** Adds what {@link #encode} made of a batch, and returns the rows that it left out. */
    List<Refusal> add(EncodedRows rows, Batch batch) throws IOException {
        List<Refusal> refused = Objects.requireNonNullElse(refusals.remove(batch), List.of());
        if (refused.size() == rows.size()) {
            return refused;
        }
        if (encoder instanceof TextEncoder text) {
            write(staging.size() > firstRow ? text.separator() : "");
            write(rows.bytes());
        } else {
            ((BinaryEncoder) encoder).write(rows.bytes(), rows.size() - refused.size());
        }
        return refused;
    }

    long size() throws IOException {
        return staging.size();
    }

    /** Takes back the rows after a size, or returns false if the format cannot. */
    boolean cutBackTo(long size) throws IOException {
        staging.truncate(size);
        return encoder instanceof TextEncoder;
    }

    /**
     * Writes what comes after the rows.
     *
     * @param instead what to write if there would be nothing at all
     */
    void finish(String instead) throws IOException {
        if (encoder instanceof TextEncoder text) {
            write(text.closing());
            String revised = mark + text.opening();
            if (!revised.equals(opening)) {
                staging.replaceStart(openingEnd, compress(revised));
            }

            write(staging.size() == 0 ? compress(instead) : new ByteSink(0));
        } else {
            ((BinaryEncoder) encoder).finish();
        }
    }

    private ByteSink compress(String text) {
        return compression.compress(ByteSink.of(text.getBytes(UTF_8)));
    }

    private void write(String text) throws IOException {
        if (!text.isEmpty()) {
            write(compress(text));
        }
    }

    private void write(ByteSink bytes) throws IOException {
        staging.write(bytes.array(), 0, bytes.size());
    }

    private OutputStream stream() {
        return new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int from, int length) throws IOException {
                staging.write(bytes, from, length);
            }
        };
    }
}
