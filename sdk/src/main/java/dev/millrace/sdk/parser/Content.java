package dev.millrace.sdk.parser;

import java.io.InputStream;
import java.util.Arrays;

/**
 * A file's bytes, decompressed, and as UTF-8 without a byte-order mark if the format is text. For one thread, and valid
 * only until the call or the parser that was given it has finished.
 */
public interface Content {
    /** Fills {@code into[at..at + length)} and returns the count, which is less only at the end of the file. */
    int read(long offset, byte[] into, int at, int length);

    /** The length. For a stream that means reading it all, so only formats with an index should ask. */
    long size();

    /** Up to {@code length} bytes, fewer if the file ends first. */
    default byte[] read(long offset, int length) {
        byte[] bytes = new byte[length];
        int count = read(offset, bytes, 0, length);
        return count == length ? bytes : Arrays.copyOf(bytes, count);
    }

    /** The bytes from an offset on, unbuffered. */
    default InputStream stream(long from) {
        return new InputStream() {
            private long offset = from;

            @Override
            public int read() {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
            }

            @Override
            public int read(byte[] into, int at, int length) {
                int count = Content.this.read(offset, into, at, length);
                offset += count;
                return count == 0 && length > 0 ? -1 : count;
            }
        };
    }
}
