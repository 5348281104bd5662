package dev.millrace.file.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sdk.batch.ByteSink;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;

/**
 * Turns text into UTF-8 so that a bad byte costs only its record. Each becomes the three bytes of a lone surrogate, which
 * are not valid UTF-8 either, and from which the reject gets its byte back.
 */
final class Transcoder extends InputStream {
    private static final int BLOCK = 32 << 10;

    private final InputStream in;
    private final CharsetDecoder decoder;
    private final ByteBuffer bytes = ByteBuffer.allocate(BLOCK).flip();
    private final CharBuffer letters = CharBuffer.allocate(BLOCK);
    private final ByteSink ready = new ByteSink(BLOCK);
    private int taken;
    private boolean ended;

    Transcoder(InputStream in, Charset charset) {
        this.in = in;
        decoder = charset.newDecoder();
    }

    @Override
    public int read() throws IOException {
        return fill() ? ready.array()[taken++] & 0xFF : -1;
    }

    @Override
    public int read(byte[] into, int at, int length) throws IOException {
        if (!fill()) {
            return -1;
        }
        int count = Math.min(length, ready.size() - taken);
        System.arraycopy(ready.array(), taken, into, at, count);
        taken += count;
        return count;
    }

    private boolean fill() throws IOException {
        while (taken == ready.size() && (!ended || bytes.hasRemaining())) {
            taken = 0;
            ready.resize(0);
            CoderResult result = decoder.decode(bytes, letters.clear(), ended);
            ready.put(letters.flip().toString());
            for (int bad = result.isError() ? result.length() : 0; bad > 0; bad--) {
                int value = bytes.get() & 0xFF;
                ready.put(new byte[] {(byte) 0xED, (byte) (0xB0 | value >> 6), (byte) (0x80 | (value & 0x3F))});
            }
            if (result.isUnderflow() && !ended) {
                int count = in.read(bytes.compact().array(), bytes.position(), bytes.remaining());
                ended = count < 0;
                bytes.position(bytes.position() + Math.max(count, 0)).flip();
            }
        }
        return taken < ready.size();
    }

    static byte[] restore(byte[] utf8, Charset charset) {
        ByteArrayOutputStream original = new ByteArrayOutputStream();
        int start = 0;
        for (int at = 0; at + 2 < utf8.length; at++) {
            if (utf8[at] == (byte) 0xED && (utf8[at + 1] & 0xFC) == 0xB0) {
                original.writeBytes(new String(utf8, start, at - start, UTF_8).getBytes(charset));
                original.write(utf8[at + 1] << 6 | (utf8[at + 2] & 0x3F));
                start = at + 3;
            }
        }
        original.writeBytes(new String(utf8, start, utf8.length - start, UTF_8).getBytes(charset));
        return original.toByteArray();
    }
}
