package dev.millrace.file.decode;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.millrace.sdk.batch.ByteSink;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;

/** The ways in which a whole file may be compressed. Each allows several streams end to end. */
public enum Compression {
    NONE("", "", ""),
    GZIP("gz", "gzip", "1f8b"),
    ZSTD("zst", "zstd", "28b52ffd|5.2a4d18");

    // Higher levels take several times as long to save a tenth.
    private static final int LEVEL = 1;

    private final String extension;
    private final String label;
    private final String magic;

    Compression(String extension, String label, String magic) {
        this.extension = extension;
        this.label = label;
        this.magic = magic;
    }

    /** What a file's name ends with, from its dot. */
    public String suffix() {
        return this == NONE ? "" : "." + extension;
    }

    public static Compression named(String word) {
        return word.equals(GZIP.extension) || word.equals(GZIP.label)
                ? GZIP
                : word.equals(ZSTD.extension) || word.equals(ZSTD.label) ? ZSTD : NONE;
    }

    /** Goes by the first bytes, since a pipe has no name and a name may lie. */
    public static Compression of(byte[] head) {
        String hex = HexFormat.of().formatHex(head, 0, Math.min(head.length, 4));
        return hex.startsWith(GZIP.magic) ? GZIP : hex.matches(ZSTD.magic) ? ZSTD : NONE;
    }

    public InputStream decompress(InputStream in) throws IOException {
        InputStream buffered = new BufferedInputStream(in, 64 << 10);
        return switch (this) {
            case NONE -> buffered;
            case GZIP -> Gzip.decompress(buffered);
            case ZSTD -> Zstandard.decompress(buffered);
        };
    }

    /** One complete stream, so that threads can each compress a part of a file. */
    public ByteSink compress(ByteSink plain) {
        return switch (this) {
            case NONE -> plain;
            case GZIP -> Gzip.compress(plain);
            case ZSTD -> Zstandard.compress(plain);
        };
    }

    // Each library is loaded only by its own class.
    private static final class Gzip {
        /** The JDK's stream would take a damaged later member for the end of the file. */
        static InputStream decompress(InputStream in) throws IOException {
            return GzipCompressorInputStream.builder()
                    .setInputStream(in)
                    .setDecompressConcatenated(true)
                    .get();
        }

        static ByteSink compress(ByteSink plain) {
            ByteArrayOutputStream packed = new ByteArrayOutputStream(plain.size() / 2);
            try (GZIPOutputStream out = new GZIPOutputStream(packed, 16 << 10) {
                {
                    def.setLevel(LEVEL);
                }
            }) {
                out.write(plain.array(), 0, plain.size());
            } catch (IOException impossible) {
                throw new UncheckedIOException(impossible);
            }
            return ByteSink.of(packed.toByteArray());
        }
    }

    private static final class Zstandard {
        static InputStream decompress(InputStream in) throws IOException {
            return new ZstdInputStreamNoFinalizer(in);
        }

        static ByteSink compress(ByteSink plain) {
            ByteSink packed = new ByteSink((int) Zstd.compressBound(plain.size()));
            try (ZstdCompressCtx context = new ZstdCompressCtx().setLevel(LEVEL).setChecksum(true)) {
                packed.resize(context.compressByteArray(
                        packed.array(), 0, packed.array().length, plain.array(), 0, plain.size()));
            }
            return packed;
        }
    }
}
