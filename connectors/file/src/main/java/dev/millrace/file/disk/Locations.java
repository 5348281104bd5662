package dev.millrace.file.disk;

import dev.millrace.sdk.error.UsageException;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Paths, with errors in a user's words. */
public final class Locations {
    private Locations() {}

    public static Path path(String text) {
        if (text.isEmpty()) {
            throw new UsageException("Give the path of a file or folder.");
        }
        try {
            return Path.of(text);
        } catch (InvalidPathException invalid) {
            throw new UsageException(
                    "Cannot use " + text + " as a path: " + invalid.getReason()
                            + ". A name that is not ASCII needs a locale such as LC_ALL=C.UTF-8.",
                    invalid);
        }
    }

    /** The absolute path with every link followed, as far as it exists. */
    public static Path resolve(Path path) {
        Path absolute = path.toAbsolutePath();
        try {
            return absolute.toRealPath();
        } catch (NoSuchFileException missing) {
            Path parent = absolute.getParent();
            Path located = parent == null
                    ? absolute
                    : resolve(parent).resolve(absolute.getFileName()).normalize();
            return Files.isSymbolicLink(located) ? resolve(located.resolveSibling(linkTarget(located))) : located;
        } catch (IOException failure) {
            throw new DiskException("reach", path, failure);
        }
    }

    private static Path linkTarget(Path link) {
        try {
            return Files.readSymbolicLink(link);
        } catch (IOException failure) {
            throw new DiskException("follow", link, failure);
        }
    }

    /** The entries of a folder that match a glob; none if there is no such folder. */
    public static List<Path> list(Path folder, String glob) {
        List<Path> entries = new ArrayList<>();
        try (DirectoryStream<Path> stream = Files.newDirectoryStream(folder, glob)) {
            stream.forEach(entries::add);
        } catch (NoSuchFileException missing) {
            return List.of();
        } catch (IOException failure) {
            throw new DiskException("list", folder, failure);
        }
        return entries;
    }
}
