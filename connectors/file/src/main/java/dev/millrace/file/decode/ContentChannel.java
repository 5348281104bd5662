package dev.millrace.file.decode;

import dev.millrace.sdk.parser.Content;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;

/** A file's content as a channel, for libraries that want one. */
final class ContentChannel implements SeekableByteChannel {
    private final Content content;
    private long position;

    ContentChannel(Content content) {
        this.content = content;
    }

    @Override
    public int read(ByteBuffer into) {
        byte[] bytes = content.read(position, into.remaining());
        position += bytes.length;
        boolean ended = bytes.length == 0 && into.hasRemaining();
        into.put(bytes);
        return ended ? -1 : bytes.length;
    }

    @Override
    public long position() {
        return position;
    }

    @Override
    public SeekableByteChannel position(long offset) throws IOException {
        if (offset < 0) {
            throw new EOFException();
        }
        position = offset;
        return this;
    }

    @Override
    public long size() {
        return content.size();
    }

    @Override
    public int write(ByteBuffer bytes) {
        throw new NonWritableChannelException();
    }

    @Override
    public SeekableByteChannel truncate(long size) {
        throw new NonWritableChannelException();
    }

    @Override
    public boolean isOpen() {
        return true;
    }

    @Override
    public void close() {}
}
