package dev.millrace.file.target;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** Staged bytes in an open file. For one thread at a time. */
abstract class ChannelStaging implements Draft.Staging {
    // The JDK writes through a native buffer as large as the request, and keeps it.
    private static final int BLOCK_BYTES = 1 << 20;

    abstract FileChannel channel();

    @Override
    public long size() throws IOException {
        return channel().position();
    }

    @Override
    public void write(byte[] bytes, int from, int length) throws IOException {
        for (int done = 0; done < length; ) {
            done += channel().write(ByteBuffer.wrap(bytes, from + done, Math.min(BLOCK_BYTES, length - done)));
        }
    }

    @Override
    public void truncate(long size) throws IOException {
        channel().truncate(size);
    }
}
