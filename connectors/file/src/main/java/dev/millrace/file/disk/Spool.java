package dev.millrace.file.disk;

import dev.millrace.sdk.error.MillraceException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A stream that can be read only once, such as a pipe, kept in a temporary file as it arrives. That lets a load start
 * again, and find the bytes of a row that the target refused.
 */
public final class Spool implements Data, AutoCloseable {
    private final String name;
    private final InputStream in;
    private final FileChannel kept = ScratchFile.open();
    private final byte[] block = new byte[64 << 10];
    private volatile long size;
    private boolean ended;
    private @Nullable MillraceException failure;

    public Spool(String name, InputStream in) {
        this.name = name;
        this.in = in;
    }

    @Override
    public OptionalLong seekableSize() {
        return OptionalLong.empty();
    }

    @Override
    public Pass open() {
        return new Pass() {
            @Override
            public int read(long offset, byte[] into, int at, int length) {
                int count = (int) Math.max(
                        0, Math.min(length, (offset + length <= size ? size : fill(offset + length)) - offset));
                try {
                    DiskFile.readFully(kept, offset, into, at, count);
                    return count;
                } catch (IOException broken) {
                    throw ScratchFile.failed(broken);
                }
            }

            @Override
            public long size() {
                return fill(Long.MAX_VALUE);
            }

            @Override
            public void close() {}
        };
    }

    private synchronized long fill(long wanted) {
        // Bytes may have been lost, so what follows a failure must never pass for the rest.
        while (failure == null && size < wanted && !ended) {
            try {
                keep(pull());
            } catch (MillraceException broken) {
                failure = broken;
            }
        }
        if (failure != null) {
            throw failure;
        }
        return size;
    }

    private int pull() {
        try {
            int count = in.read(block);
            ended = count < 0;
            return Math.max(count, 0);
        } catch (IOException broken) {
            throw new MillraceException("Cannot read " + name + ": " + broken.getMessage() + ".", broken);
        }
    }

    private void keep(int count) {
        try {
            for (ByteBuffer bytes = ByteBuffer.wrap(block, 0, count); bytes.hasRemaining(); ) {
                kept.write(bytes, size + bytes.position());
            }
            long grown = size + count;
            size = grown;
        } catch (IOException broken) {
            throw ScratchFile.failed(broken);
        }
    }

    @Override
    public void close() {
        ScratchFile.close(kept);
    }
}
