package dev.millrace.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.file.csv.CsvOutput;
import dev.millrace.file.disk.DiskException;
import dev.millrace.sdk.error.TransientException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;

/** The next version of a file, written beside it. For one thread at a time. */
final class StagingFile {
    private final Path path;
    private final Path target;
    private FileChannel channel;

    StagingFile(Path path, Path target) throws IOException {
        this.path = path;
        this.target = target;
        channel = create(path, target);
    }

    /** The old file's permissions apply from the first byte, so that private rows are never open to others. */
    private static FileChannel create(Path path, Path target) throws IOException {
        FileChannel channel = FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        try {
            PosixFileAttributeView view = Files.getFileAttributeView(path, PosixFileAttributeView.class);
            if (view != null && Files.exists(target)) {
                copyAccess(Files.readAttributes(target, PosixFileAttributes.class), view);
            }
            return channel;
        } catch (IOException failure) {
            channel.close();
            Files.deleteIfExists(path);
            throw failure;
        }
    }

    private static void copyAccess(PosixFileAttributes old, PosixFileAttributeView view) throws IOException {
        view.setPermissions(old.permissions());
        try {
            view.setGroup(old.group());
            view.setOwner(old.owner());
        } catch (FileSystemException notPermitted) {
            // Only a privileged user may give a file away.
        }
    }

    Path path() {
        return path;
    }

    long size() throws IOException {
        return channel.position();
    }

    void write(byte[] bytes, int length) throws IOException {
        // The JDK writes through a native buffer as large as the request, and keeps it.
        for (int done = 0; done < length; ) {
            done += channel.write(ByteBuffer.wrap(bytes, done, Math.min(1 << 20, length - done)));
        }
    }

    void write(String text) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        write(bytes, bytes.length);
    }

    /** Adds the bytes {@code [from, to)} of another file. */
    void copy(Path source, long from, long to) throws IOException {
        try (FileChannel in = FileChannel.open(source)) {
            for (long at = from; at < to; ) {
                long count = in.transferTo(at, to - at, channel);
                if (count == 0) {
                    throw new TransientException(source + " was cut short by something else during the load.");
                }
                at += count;
            }
        }
    }

    void truncate(long size) throws IOException {
        channel.truncate(size);
    }

    /** Writes the file again with one change. */
    void apply(CsvOutput.Patch patch) throws IOException {
        long size = size();
        channel.close();
        Path unpatched = Files.move(path, path.resolveSibling(path.getFileName() + ".old"));
        try {
            channel = create(path, target);
            copy(unpatched, 0, patch.from());
            write(patch.text());
            copy(unpatched, patch.to(), size);
        } finally {
            Files.deleteIfExists(unpatched);
        }
    }

    /** Closes the file once both its content and its name would survive a power cut. */
    void seal() throws IOException {
        channel.force(true);
        channel.close();
        syncFolder(requireNonNull(path.getParent()));
    }

    void discard() {
        try {
            channel.close();
        } catch (IOException failure) {
            // What it failed to write is being thrown away.
        }
        delete(path);
    }

    static void delete(Path staging) {
        try {
            Files.deleteIfExists(staging);
        } catch (IOException failure) {
            throw new DiskException("remove", staging, failure);
        }
    }

    static void syncFolder(Path folder) throws IOException {
        // Windows cannot open a folder, and does not need to.
        if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            try (FileChannel channel = FileChannel.open(folder)) {
                channel.force(true);
            }
        }
    }
}
