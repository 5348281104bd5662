package dev.millrace.file.disk;

import dev.millrace.sdk.error.MillraceException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.OptionalLong;

/** One version of a regular file. */
public final class DiskFile implements Data {
    // The JDK reads through a native buffer as large as the request, and keeps one for each thread.
    private static final int BLOCK_BYTES = 256 << 10;

    private final Path path;
    private final Stamp stamp;

    public DiskFile(Path path, Stamp stamp) {
        this.path = path;
        this.stamp = stamp;
    }

    @Override
    public OptionalLong seekableSize() {
        return OptionalLong.of(stamp.size());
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
            return Optional.of(
                    path + " " + stamp.identity() + " " + stamp.key() + " " + Files.getAttribute(path, "unix:ctime"));
        } catch (IOException failure) {
            throw new DiskException("read", path, failure);
        }
    }

    /** Each pass has its own channel, because an interrupt closes one for all its users. */
    @Override
    public Pass open() {
        try {
            return new ChannelPass(FileChannel.open(path));
        } catch (IOException failure) {
            throw new DiskException("read", path, failure);
        }
    }

    /** Reads exactly {@code length} bytes, or returns false if the channel has fewer. */
    public static boolean readFully(FileChannel channel, long offset, byte[] into, int at, int length)
            throws IOException {
        for (int done = 0; done < length; ) {
            int count =
                    channel.read(ByteBuffer.wrap(into, at + done, Math.min(BLOCK_BYTES, length - done)), offset + done);
            if (count < 0) {
                return false;
            }
            done += count;
        }
        return true;
    }

    private MillraceException changed() {
        return new MillraceException(path + " changed while it was being read. Run again once it is complete.");
    }

    private final class ChannelPass implements Pass {
        private final FileChannel channel;

        ChannelPass(FileChannel channel) {
            this.channel = channel;
        }

        @Override
        public int read(long offset, byte[] into, int at, int length) {
            int count = (int) Math.max(0, Math.min(length, stamp.size() - offset));
            try {
                if (!readFully(channel, offset, into, at, count)) {
                    throw changed();
                }
                return count;
            } catch (IOException failure) {
                throw new DiskException("read", path, failure);
            }
        }

        @Override
        public long size() {
            return stamp.size();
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
