package dev.millrace.file.target;

import dev.millrace.file.disk.DiskException;
import dev.millrace.sdk.schema.TableName;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/**
 * Lets one publisher at a time check, commit and rename in a folder. Epochs fence the runs of one flow, but two flows that
 * append to one file would otherwise each replace it with their own copy.
 */
final class FolderLock {
    private static final String NAME = TableName.RESERVED_PREFIX + "state.lock";

    private FolderLock() {}

    // Synchronized because a file lock belongs to the whole process, and so cannot keep its threads apart.
    static synchronized void hold(List<Path> folders, Runnable action) {
        if (folders.isEmpty()) {
            action.run();
            return;
        }
        Path file = folders.get(0).resolve(NAME);
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                FileLock lock = channel.lock()) {
            hold(folders.subList(1, folders.size()), action);
        } catch (IOException failure) {
            throw new DiskException("lock", file, failure);
        }
    }
}
