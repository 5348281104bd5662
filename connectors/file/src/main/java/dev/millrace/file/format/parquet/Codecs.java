package dev.millrace.file.format.parquet;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import dev.millrace.file.decode.Compression;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.parser.BadInputException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import net.jpountz.lz4.LZ4Factory;
import org.apache.parquet.format.CompressionCodec;
import org.brotli.dec.BrotliInputStream;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/** Compresses and decompresses pages. */
final class Codecs {
    private Codecs() {}

    /** Decompresses {@code packed[from..to)}, which must come to exactly {@code size} bytes, into {@code plain}. */
    static void decompress(CompressionCodec codec, byte[] packed, int from, int to, byte[] plain, int size)
            throws IOException {
        int length = to - from;
        long count = size == 0
                ? 0
                : switch (codec) {
                    case UNCOMPRESSED -> {
                        System.arraycopy(packed, from, plain, 0, Math.min(size, length));
                        yield length;
                    }
                    // Its native code trusts the length that the data states.
                    case SNAPPY ->
                        Snappy.uncompressedLength(packed, from, length) == size
                                ? Snappy.uncompress(packed, from, length, plain, 0)
                                : -1;
                    case ZSTD -> Zstd.decompressByteArray(plain, 0, size, packed, from, length);
                    case GZIP -> fill(new GZIPInputStream(new ByteArrayInputStream(packed, from, length)), plain, size);
                    case BROTLI ->
                        fill(new BrotliInputStream(new ByteArrayInputStream(packed, from, length)), plain, size);
                    case LZ4_RAW -> lz4(packed, from, length, plain, 0, size);
                    case LZ4 -> hadoopLz4(packed, from, to, plain, size);
                    default ->
                        throw new BadInputException("is compressed with " + codec
                                + ", which is not supported. Save it with zstd or Snappy.");
                };
        if (count != size) {
            throw new IOException("a page has the wrong size");
        }
    }

    private static int fill(InputStream in, byte[] plain, int size) throws IOException {
        try (in) {
            int count = in.readNBytes(plain, 0, size);
            return in.read() < 0 ? count : -1;
        }
    }

    private static int lz4(byte[] packed, int from, int length, byte[] plain, int at, int size) {
        return LZ4Factory.safeInstance().safeDecompressor().decompress(packed, from, length, plain, at, size);
    }

    /** Under this codec's name, Hadoop writes blocks with their two sizes before each, and others write one bare block. */
    private static int hadoopLz4(byte[] packed, int from, int to, byte[] plain, int size) {
        ByteBuffer frames = ByteBuffer.wrap(packed, from, to - from);
        int done = 0;
        while (frames.remaining() >= Long.BYTES) {
            int expanded = frames.getInt();
            int length = frames.getInt();
            if (expanded < 0 || expanded > size - done || length < 0 || length > frames.remaining()) {
                break;
            }
            done += lz4(packed, frames.position(), length, plain, done, expanded);
            frames.position(frames.position() + length);
        }
        return done == size ? done : lz4(packed, from, to - from, plain, 0, size);
    }

    /** Compresses pages for one thread. */
    static final class Packer implements AutoCloseable {
        private final CompressionCodec codec;
        private final @Nullable ZstdCompressCtx zstd;
        private final ByteSink packed = new ByteSink(0);

        Packer(CompressionCodec codec) {
            this.codec = codec;
            zstd = codec == CompressionCodec.ZSTD ? new ZstdCompressCtx().setLevel(1) : null;
        }

        /** The result is valid until the next call. */
        ByteSink pack(ByteSink plain) throws IOException {
            if (codec == CompressionCodec.UNCOMPRESSED || codec == CompressionCodec.GZIP) {
                return codec == CompressionCodec.GZIP ? Compression.GZIP.compress(plain) : plain;
            }
            packed.resize(0);
            // More than either codec can add.
            byte[] room = packed.reserve(plain.size() + plain.size() / 4 + 512);
            packed.resize(
                    zstd == null
                            ? Snappy.compress(plain.array(), 0, plain.size(), room, 0)
                            : zstd.compressByteArray(room, 0, room.length, plain.array(), 0, plain.size()));
            return packed;
        }

        @Override
        public void close() {
            if (zstd != null) {
                zstd.close();
            }
        }
    }
}
