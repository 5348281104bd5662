package dev.millrace.file.source;

import dev.millrace.file.decode.Compression;
import dev.millrace.file.disk.FileNames;
import dev.millrace.file.format.Format;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;

/**
 * What a file's name says.
 *
 * @param stem the name without the extensions of its format and compression
 * @param extension the one that would name its format, in lower case; empty if there is none
 */
public record FileName(String stem, String extension, Compression compression) {
    public static FileName of(String name) {
        Compression compression = Compression.named(FileNames.extension(name));
        String plain = compression == Compression.NONE ? name : FileNames.stem(name);
        return new FileName(FileNames.stem(plain), FileNames.extension(plain), compression);
    }

    public static FileName of(Path file) {
        return of(Objects.toString(file.getFileName(), ""));
    }

    public Optional<Format> format() {
        return Format.named(extension);
    }

    boolean isArchive() {
        return extension.equals("zip");
    }

    /** The name of the table that the file holds. */
    public String table() {
        return FileNames.tableOf(isArchive() && of(stem).format().isPresent() ? of(stem).stem() : stem);
    }
}
