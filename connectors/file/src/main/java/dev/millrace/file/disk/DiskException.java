package dev.millrace.file.disk;

import dev.millrace.sdk.error.MillraceException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** The file system refused something, put in a user's words. */
public final class DiskException extends MillraceException {
    /**
     * Explains a failure.
     *
     * @param action what was tried: "read", "write"
     */
    public DiskException(String action, Path path, IOException cause) {
        super("Cannot " + action + " " + path + ": " + explain(cause) + ".", cause);
    }

    private static String explain(IOException cause) {
        if (cause instanceof NoSuchFileException) {
            return "there is no such file or folder. Check the path";
        }
        if (cause instanceof AccessDeniedException) {
            return "permission denied. Check the permissions of the file and its folder";
        }
        if (cause instanceof FileAlreadyExistsException existing) {
            return existing.getFile() + " is in the way";
        }
        String reason = cause instanceof FileSystemException refusal ? refusal.getReason() : cause.getMessage();
        if (reason == null) {
            return cause.getClass().getSimpleName();
        }
        return reason.contains("No space left") ? "the disk is full. Free some space and run again" : reason;
    }
}
