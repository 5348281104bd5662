package dev.millrace.file.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.file.disk.Data;
import dev.millrace.sdk.parser.Content;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.HexFormat;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.apache.commons.io.input.BoundedInputStream;

/**
 * How a text file's characters are stored.
 *
 * @param mark the byte-order mark that the file starts with, or nothing
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Encoding(Charset charset, byte[] mark) {
    public static final Encoding PLAIN = new Encoding(UTF_8, new byte[0]);

    // The longer of two marks that start alike comes first.
    private static final String[][] MARKS = {
        {"efbbbf", "UTF-8"},
        {"fffe0000", "UTF-32LE"},
        {"0000feff", "UTF-32BE"},
        {"fffe", "UTF-16LE"},
        {"feff", "UTF-16BE"}
    };

    /** What a byte-order mark says, or else what was stated. */
    public static Encoding of(byte[] head, Supplier<Charset> stated) {
        String hex = HexFormat.of().formatHex(head, 0, Math.min(head.length, 4));
        for (String[] mark : MARKS) {
            if (hex.startsWith(mark[0])) {
                return new Encoding(Charset.forName(mark[1]), HexFormat.of().parseHex(mark[0]));
            }
        }
        Charset charset = stated.get();
        // Without a mark that means big-endian, and under its own name Java would add a mark to every piece.
        return new Encoding(charset.name().equals("UTF-16") ? Charset.forName("UTF-16BE") : charset, new byte[0]);
    }

    public boolean isUtf8() {
        return charset.equals(UTF_8);
    }

    /** A file's text as UTF-8, without its mark. */
    public Data decode(Data file, PageCache cache) {
        if (!isUtf8()) {
            return new Decoded(file, content -> new Transcoder(content.stream(mark.length), charset), cache);
        }
        return mark.length == 0 ? file : new Tail(file, mark.length);
    }

    /** How many bytes of that text come of the first {@code length} of a file that is not UTF-8; otherwise as many. */
    public long textLength(Content file, long length) {
        try {
            return isUtf8()
                    ? length
                    : new Transcoder(
                                    BoundedInputStream.builder()
                                            .setInputStream(file.stream(mark.length))
                                            .setMaxCount(Math.max(0, length - mark.length))
                                            .get(),
                                    charset)
                            .transferTo(OutputStream.nullOutputStream());
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    /** The bytes that the file has for some of that text. */
    public byte[] original(byte[] utf8) {
        return isUtf8() ? utf8 : Transcoder.restore(utf8, charset);
    }

    private record Tail(Data whole, int start) implements Data {
        @Override
        public OptionalLong seekableSize() {
            return whole.seekableSize().stream().map(size -> size - start).findAny();
        }

        @Override
        public Pass open() {
            Pass pass = whole.open();
            return new Pass() {
                @Override
                public int read(long offset, byte[] into, int at, int length) {
                    return pass.read(start + offset, into, at, length);
                }

                @Override
                public long size() {
                    return pass.size() - start;
                }

                @Override
                public void close() {
                    pass.close();
                }
            };
        }
    }
}
