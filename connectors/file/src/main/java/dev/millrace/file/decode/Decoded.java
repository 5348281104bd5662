package dev.millrace.file.decode;

import dev.millrace.file.disk.Data;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.parser.BadInputException;
import dev.millrace.sdk.parser.Content;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.OptionalLong;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The output of a decoder, made to look like a file. One thread decodes ahead as it looks for record boundaries, and the
 * parsers that follow find its pages in the cache. Anything older is decoded again, so only speed depends on the cache.
 */
public final class Decoded implements Data {
    private final Data source;
    private final Decoder decoder;
    private final PageCache cache;
    private volatile long size = Long.MAX_VALUE;

    /** Starts decoding from the top. */
    public interface Decoder {
        InputStream open(Content source) throws IOException;
    }

    public Decoded(Data source, Decoder decoder, PageCache cache) {
        this.source = source;
        this.decoder = decoder;
        this.cache = cache;
    }

    /** A compressed file's content. */
    public static Decoded decompress(Data source, Compression compression, Expansion expansion, PageCache cache) {
        return new Decoded(
                source,
                content -> {
                    BoundedInputStream counted = BoundedInputStream.builder()
                            .setInputStream(content.stream(0))
                            .get();
                    return new FilterInputStream(compression.decompress(counted)) {
                        private long expanded;

                        @Override
                        public int read(byte[] into, int at, int length) throws IOException {
                            int count = in.read(into, at, length);
                            expanded += count;
                            expansion.check(counted.getCount(), expanded);
                            return count;
                        }
                    };
                },
                cache);
    }

    @Override
    public OptionalLong seekableSize() {
        return OptionalLong.empty();
    }

    @Override
    public Pass open() {
        // Only to learn at the end whether the source has changed.
        Pass witness = source.open();
        return new Pass() {
            @Override
            public int read(long offset, byte[] into, int at, int length) {
                int done = 0;
                while (done < length && offset + done < size) {
                    int count = cache.copy(Decoded.this, offset + done, into, at + done, length - done);
                    done += count >= 0 ? count : decode(offset + done, into, at + done, length - done);
                }
                return done;
            }

            @Override
            public long size() {
                byte[] one = new byte[1];
                for (long offset = 0; size == Long.MAX_VALUE; offset += PageCache.PAGE_BYTES) {
                    read(offset, one, 0, 1);
                }
                return size;
            }

            @Override
            public void close() {
                witness.close();
            }
        };
    }

    private synchronized int decode(long offset, byte[] into, int at, int length) {
        int cached = cache.copy(this, offset, into, at, length);
        if (cached >= 0 || offset >= size) {
            return Math.max(cached, 0);
        }
        long page = offset / PageCache.PAGE_BYTES;
        Cursor cursor = cache.takeCursor(this, page).orElseGet(() -> new Cursor(source.open()));
        byte[] bytes = cache.blankPage();
        int filled;
        try {
            do {
                filled = cursor.next(bytes);
            } while (cursor.page <= page && filled == bytes.length);
        } catch (IOException | RuntimeException failure) {
            cursor.close();
            throw failure instanceof RuntimeException unchecked ? unchecked : damaged(failure);
        }
        long start = (cursor.page - 1) * PageCache.PAGE_BYTES;
        if (filled < bytes.length) {
            size = start + filled;
            cursor.close();
        } else {
            cache.keepCursor(cursor);
        }
        int count = (int) Math.max(0, Math.min(length, start + filled - offset));
        System.arraycopy(bytes, count == 0 ? 0 : (int) (offset - start), into, at, count);
        cache.keep(this, cursor.page - 1, bytes, filled);
        return count;
    }

    public static BadInputException damaged(Exception cause) {
        return new BadInputException(
                cause instanceof EOFException || cause.getMessage() == null
                        ? "is cut short. Fetch or save it again."
                        : "is cut short or damaged (" + cause.getMessage().replaceFirst("\\.$", "")
                                + "). Fetch or save it again.");
    }

    /** A decoder that has got as far as some page. */
    final class Cursor {
        private final Pass pass;
        private @Nullable InputStream in;
        private long page;

        private Cursor(Pass pass) {
            this.pass = pass;
        }

        Decoded owner() {
            return Decoded.this;
        }

        long page() {
            return page;
        }

        private int next(byte[] bytes) throws IOException {
            in = in == null ? decoder.open(pass) : in;
            page++;
            return in.readNBytes(bytes, 0, bytes.length);
        }

        void close() {
            try (pass) {
                if (in != null) {
                    in.close();
                }
            } catch (IOException | MillraceException irrelevant) {
                // Every pass over the decoded bytes checks the source for itself.
            }
        }
    }
}
