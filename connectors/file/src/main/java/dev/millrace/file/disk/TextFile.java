package dev.millrace.file.disk;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sdk.error.MillraceException;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * One version of a file, as UTF-8 that can be read at any offset. A file in another encoding is read through a temporary
 * copy. Threads may share it.
 */
public final class TextFile implements AutoCloseable {
    /** How many bytes past its content a streamed block has, for the consumer's own use. */
    public static final int SPARE_BYTES = 16;

    // The JDK reads through a native buffer as large as the request, and keeps one for each thread.
    private static final int BLOCK_BYTES = 128 << 10;

    private final Path path;
    private final Stamp stamp;
    private final Path content;
    private final long start;
    private final long size;
    private volatile boolean cancelled;

    /** Takes a file's bytes in order. */
    public interface BlockConsumer {
        /** Takes {@code block[0..length)}, which is valid only during the call. */
        void accept(byte[] block, int length);
    }

    /** Opens a file that is in {@code encoding} unless it starts with a byte-order mark. */
    public TextFile(Path path, Charset encoding) {
        this.path = path;
        stamp = Stamp.require(path);
        try {
            Signature signature;
            try (InputStream in = Files.newInputStream(path)) {
                signature = Signature.of(path, in.readNBytes(Signature.BYTES), encoding);
            }
            boolean utf8 = signature.encoding().equals(UTF_8);
            content = utf8 ? path : transcode(path, signature);
            start = utf8 ? signature.markLength() : 0;
            size = utf8 ? stamp.size() : Files.size(content);
        } catch (IOException failure) {
            throw new DiskException("read", path, failure);
        }
    }

    private static Path transcode(Path path, Signature signature) throws IOException {
        Path copy = Files.createTempFile("millrace", ".txt");
        try (InputStream in = Files.newInputStream(path);
                BufferedWriter out = Files.newBufferedWriter(copy)) {
            in.skipNBytes(signature.markLength());
            new InputStreamReader(in, signature.encoding().newDecoder()).transferTo(out);
            return copy;
        } catch (IOException failure) {
            Files.delete(copy);
            if (failure instanceof CharacterCodingException) {
                throw new MillraceException(path + " has bytes that are not valid " + signature.encoding()
                        + ". Repair it, or name its real encoding with the encoding option.");
            }
            throw new DiskException("convert " + path + " to UTF-8 in", copy, failure);
        }
    }

    /** The path as the user gave it. */
    public String name() {
        return path.toString();
    }

    /** The offset of the text, after any byte-order mark. */
    public long start() {
        return start;
    }

    public long size() {
        return size;
    }

    /**
     * Text that differs once the file has been written to. A copy can keep the time of modification, but no program can
     * set the time of the last change, so a file system without that has no versions.
     */
    public Optional<String> version() {
        if (!path.getFileSystem().supportedFileAttributeViews().contains("unix")) {
            return Optional.empty();
        }
        try {
            return Optional.of(stamp.identity() + " " + stamp.key() + " " + Files.getAttribute(path, "unix:ctime"));
        } catch (IOException failure) {
            throw new DiskException("read", path, failure);
        }
    }

    public boolean isTranscoded() {
        return !content.equals(path);
    }

    /** Starts one thread's reading. Each has its own channel, because an interrupt closes one for all its users. */
    public Pass pass() {
        try {
            return new Pass(FileChannel.open(content));
        } catch (IOException failure) {
            throw new DiskException("read", path, failure);
        }
    }

    public void stream(long from, long to, BlockConsumer consumer) {
        byte[] block = new byte[(int) Math.min(BLOCK_BYTES, to - from) + SPARE_BYTES];
        try (Pass pass = pass()) {
            for (long offset = from; offset < to; offset += BLOCK_BYTES) {
                int length = (int) Math.min(BLOCK_BYTES, to - offset);
                pass.read(offset, block, 0, length);
                consumer.accept(block, length);
            }
        }
    }

    /** Up to {@code length} bytes, fewer if the file ends first. */
    public byte[] read(long offset, int length) {
        byte[] bytes = new byte[(int) Math.min(length, size - offset)];
        try (Pass pass = pass()) {
            pass.read(offset, bytes, 0, bytes.length);
        }
        return bytes;
    }

    /** Makes all reading fail from now on. */
    public void cancel() {
        cancelled = true;
    }

    @Override
    public void close() {
        cancel();
        try {
            if (isTranscoded()) {
                Files.deleteIfExists(content);
            }
        } catch (IOException failure) {
            throw new DiskException("remove", content, failure);
        }
    }

    private MillraceException changed() {
        return new MillraceException(path + " changed while it was being read. Run again once it is complete.");
    }

    /** What a pass has read can be trusted only once it has closed, which fails if the file has changed. */
    public final class Pass implements AutoCloseable {
        private final FileChannel channel;

        private Pass(FileChannel channel) {
            this.channel = channel;
        }

        /** Reads exactly {@code length} bytes into {@code bytes}, starting at index {@code at}. */
        public void read(long offset, byte[] bytes, int at, int length) {
            if (cancelled) {
                throw new MillraceException("Reading " + path + " was cancelled.");
            }
            try {
                for (int done = 0; done < length; ) {
                    int count = channel.read(
                            ByteBuffer.wrap(bytes, at + done, Math.min(BLOCK_BYTES, length - done)), offset + done);
                    if (count < 0) {
                        throw changed();
                    }
                    done += count;
                }
            } catch (IOException failure) {
                throw new DiskException("read", path, failure);
            }
        }

        @Override
        public void close() {
            try {
                channel.close();
            } catch (IOException failure) {
                throw new DiskException("read", path, failure);
            }
            if (!Stamp.of(path).map(stamp::isSameVersion).orElse(false)) {
                throw changed();
            }
        }
    }
}
