package dev.millrace.file.disk;

import dev.millrace.sdk.error.MillraceException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What tells one version of a file from another without reading it.
 *
 * @param key the file system's own id for the file, where it has one
 */
public record Stamp(long size, FileTime modified, @Nullable Object key) {
    /** The file's stamp, or empty if there is no such file. */
    public static Optional<Stamp> of(Path path) {
        try {
            BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
            if (!file.isRegularFile()) {
                throw new MillraceException(
                        path + " is not a regular file. Folders, pipes and devices will not do here.");
            }
            return Optional.of(new Stamp(file.size(), file.lastModifiedTime(), file.fileKey()));
        } catch (NoSuchFileException missing) {
            return Optional.empty();
        } catch (IOException failure) {
            throw new DiskException("read", path, failure);
        }
    }

    /** The stamp of a file that must exist. */
    public static Stamp require(Path path) {
        return of(path).orElseThrow(() -> new DiskException("read", path, new NoSuchFileException(path.toString())));
    }

    // A record's own equals would do, but linking it costs every run some start-up time.
    public boolean isSameVersion(Stamp other) {
        return size == other.size && modified.equals(other.modified) && Objects.equals(key, other.key);
    }

    /** Text that survives a rename, a restart and a remount. */
    public String identity() {
        return size + "@" + modified.to(TimeUnit.NANOSECONDS);
    }
}
