package dev.millrace.file.disk;

import dev.millrace.sdk.parser.Content;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/**
 * Names content by its size and two checksums with unrelated polynomials. Processors compute both at memory speed, and
 * together they have 64 bits. Threads may share it.
 */
public final class Fingerprint {
    private static final int BLOCK_BYTES = 128 << 10;

    private final CRC32C first = new CRC32C();
    private final CRC32 second = new CRC32();
    private volatile long size;

    /** Takes in bytes that were read for another purpose, if they are the next ones. */
    public void offer(long offset, byte[] bytes, int at, int length) {
        if (offset <= size && size < offset + length) {
            take(offset, bytes, at, length);
        }
    }

    private synchronized void take(long offset, byte[] bytes, int at, int length) {
        int seen = (int) Math.min(length, size - offset);
        first.update(bytes, at + seen, length - seen);
        second.update(bytes, at + seen, length - seen);
        size = Math.max(size, offset + length);
    }

    /** Reads on to an offset, and returns false if the content ends first. */
    public boolean advance(Content content, long to) {
        byte[] block = {};
        for (long from = size; from < to; from = size) {
            // Small at first, since most files of a large folder are.
            int length = (int) Math.min(to - from, Math.min(BLOCK_BYTES, Math.max(4 << 10, 4 * block.length)));
            block = block.length < length ? new byte[length] : block;
            int count = content.read(from, block, 0, length);
            offer(from, block, 0, count);
            if (count < length) {
                return false;
            }
        }
        return true;
    }

    /** How much has been taken in. */
    public long size() {
        return size;
    }

    public synchronized long checksums() {
        return first.getValue() << 32 | second.getValue();
    }

    @Override
    public String toString() {
        return size + ":" + Long.toHexString(checksums());
    }
}
