package dev.millrace.file.decode;

import dev.millrace.sdk.parser.BadInputException;
import dev.millrace.sdk.parser.Content;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;

/** Zip files. */
public final class Archive {
    private static final int MAX_ENTRIES = 100_000;

    private Archive() {}

    /** A file in an archive, with all that is needed to read it without the directory. */
    public record Entry(
            String name, long offset, long compressed, long size, long checksum, int method, boolean encrypted)
            implements Serializable {
        /** The entry's bytes, which are checked against its size and checksum. */
        public InputStream open(Content archive, Expansion expansion) {
            if (encrypted || (method != ZipEntry.STORED && method != ZipEntry.DEFLATED)) {
                throw new BadInputException(
                        encrypted
                                ? "is protected by a password. Save it without one."
                                : "is packed with a method other than deflate. Unpack it first.");
            }
            expansion.check(compressed, size);
            return new Checked(this, archive.stream(offset));
        }
    }

    public static boolean isArchive(byte[] head) {
        return head.length >= 4 && head[0] == 'P' && head[1] == 'K' && head[2] < ' ' && head[3] == head[2] + 1;
    }

    /** The files in an archive. */
    public static List<Entry> entries(Content archive) {
        try (ZipFile zip = ZipFile.builder()
                .setSeekableByteChannel(new ContentChannel(archive))
                .get()) {
            List<Entry> entries = new ArrayList<>();
            for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
                if (entries.size() == MAX_ENTRIES) {
                    throw new BadInputException("has more than " + MAX_ENTRIES + " entries. Unpack it first.");
                }
                if (!entry.isDirectory()) {
                    entries.add(new Entry(
                            entry.getName(),
                            entry.getDataOffset(),
                            entry.getCompressedSize(),
                            entry.getSize(),
                            entry.getCrc(),
                            entry.getMethod(),
                            entry.getGeneralPurposeBit().usesEncryption()));
                }
            }
            return entries;
        } catch (IOException | IllegalArgumentException damage) {
            throw new BadInputException(
                    "is cut short or damaged: its zip directory cannot be read. Fetch or save it again.");
        }
    }

    private static final class Checked extends CheckedInputStream {
        private final Entry entry;
        private long count;

        Checked(Entry entry, InputStream stored) {
            super(entry.method() == ZipEntry.STORED ? stored : inflate(stored), new CRC32());
            this.entry = entry;
        }

        private static InputStream inflate(InputStream stored) {
            return new InflaterInputStream(stored, new Inflater(true), 32 << 10) {
                @Override
                public void close() {
                    inf.end();
                }
            };
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] into, int at, int length) throws IOException {
            if (count == entry.size()) {
                return -1;
            }
            int read = super.read(into, at, (int) Math.min(length, entry.size() - count));
            count += read;
            if (read < 0 || (count == entry.size() && getChecksum().getValue() != entry.checksum())) {
                throw new ZipException(entry.name() + " does not match its checksum");
            }
            return read;
        }
    }
}
