package dev.millrace.file.target;

import static java.util.Objects.requireNonNull;

import dev.millrace.file.disk.DiskException;
import dev.millrace.sdk.batch.ByteSink;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** The next version of a file, written beside it. For one thread at a time. */
final class StagingFile extends ChannelStaging {
    private static final long FLUSH_BYTES = 16 << 20;

    private final Path path;
    private final Path target;
    private FileChannel channel;
    private CompletableFuture<Void> flushing = CompletableFuture.completedFuture(null);
    private long unflushed;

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

    @Override
    FileChannel channel() {
        return channel;
    }

    /** Has the disk work while the rows flow, so that little is left for the end. */
    @Override
    public void write(byte[] bytes, int from, int length) throws IOException {
        super.write(bytes, from, length);
        unflushed += length;
        if (unflushed > FLUSH_BYTES && flushing.isDone()) {
            awaitFlush();
            unflushed = 0;
            FileChannel flushed = channel;
            flushing = CompletableFuture.runAsync(
                    () -> {
                        try {
                            flushed.force(false);
                        } catch (IOException failure) {
                            throw new UncheckedIOException(failure);
                        }
                    },
                    task -> new Thread(task, "millrace-flush").start());
        }
    }

    /** The system reports a failed write only once, so none may be missed. */
    private void awaitFlush() throws IOException {
        try {
            flushing.join();
        } catch (CompletionException failure) {
            throw failure.getCause() instanceof UncheckedIOException cause
                    ? cause.getCause()
                    : new IOException(failure);
        }
    }

    /** Writes the file again. */
    @Override
    public void replaceStart(long length, ByteSink start) throws IOException {
        awaitFlush();
        channel.close();
        Path earlier = Files.move(path, path.resolveSibling(path.getFileName() + ".old"));
        try (FileChannel rest = FileChannel.open(earlier)) {
            channel = create(path, target);
            write(start.array(), 0, start.size());
            for (long at = length; at < rest.size(); ) {
                at += rest.transferTo(at, rest.size() - at, channel);
            }
        } finally {
            Files.deleteIfExists(earlier);
        }
    }

    /** Closes the file once both its content and its name would survive a power cut. */
    void seal() throws IOException {
        awaitFlush();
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
