package dev.millrace.file.format.xlsx;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.file.decode.Archive;
import dev.millrace.file.disk.DiskFile;
import dev.millrace.file.disk.ScratchFile;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.parser.BadInputException;
import dev.millrace.sdk.parser.Content;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A workbook's table of strings, read only as far as it is needed, and kept on disk once it is large. For one thread. */
final class SharedStrings implements AutoCloseable {
    private static final int MEMORY_BYTES = 8 << 20;
    private static final int PENDING_BYTES = 256 << 10;
    private static final int ENDS_PER_PAGE = 1 << 14;

    private final @Nullable Part part;
    // The first strings, which are the ones that repeat most, then the file, then the latest ones.
    private final ByteSink first = new ByteSink(4 << 10);
    private final ByteSink pending = new ByteSink(0);
    private final List<int[]> ends = new ArrayList<>();
    private @Nullable FileChannel file;
    private int inFile;
    private int count;

    SharedStrings(Content content, Workbook workbook) {
        Archive.Entry entry = workbook.strings();
        part = entry == null ? null : new Part(content, entry, workbook.expansion());
    }

    byte[] get(int index) {
        try {
            while (count <= index && part != null && part.find("si", "")) {
                add(part.richText("si").getBytes(UTF_8));
            }
            if (index < 0 || index >= count) {
                throw new BadInputException(
                        "is damaged: a cell refers to a string that it lacks. Fetch or save it again.");
            }
            return read(index == 0 ? 0 : end(index - 1), end(index));
        } catch (IOException failure) {
            throw ScratchFile.failed(failure);
        }
    }

    private int end(int index) {
        return ends.get(index / ENDS_PER_PAGE)[index % ENDS_PER_PAGE];
    }

    private void add(byte[] text) throws IOException {
        long end = (long) first.size() + inFile + pending.size() + text.length;
        if (end > Integer.MAX_VALUE || count > Runtime.getRuntime().maxMemory() / 12) {
            throw new BadInputException(
                    "has more distinct strings than the limit of 2 GB, or than fit in memory. Save it as CSV.");
        }
        (first.size() < MEMORY_BYTES ? first : pending).put(text);
        if (count % ENDS_PER_PAGE == 0) {
            ends.add(new int[ENDS_PER_PAGE]);
        }
        ends.get(count / ENDS_PER_PAGE)[count++ % ENDS_PER_PAGE] = (int) end;
        if (pending.size() > PENDING_BYTES) {
            file = file == null ? ScratchFile.open() : file;
            for (ByteBuffer bytes = ByteBuffer.wrap(pending.array(), 0, pending.size()); bytes.hasRemaining(); ) {
                inFile += file.write(bytes);
            }
            pending.resize(0);
        }
    }

    private byte[] read(int from, int to) throws IOException {
        if (to <= first.size()) {
            return Arrays.copyOfRange(first.array(), from, to);
        }
        int start = from - first.size();
        if (start >= inFile) {
            return Arrays.copyOfRange(pending.array(), start - inFile, start - inFile + to - from);
        }
        byte[] text = new byte[to - from];
        DiskFile.readFully(requireNonNull(file), start, text, 0, text.length);
        return text;
    }

    /** Checks the strings that were read against their checksum. */
    void verify() {
        if (part != null) {
            part.drain();
        }
    }

    @Override
    public void close() {
        if (part != null) {
            part.close();
        }
        if (file != null) {
            ScratchFile.close(file);
        }
    }
}
