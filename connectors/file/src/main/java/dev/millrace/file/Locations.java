package dev.millrace.file;

import dev.millrace.file.disk.DiskException;
import dev.millrace.sdk.connector.Endpoint;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.UsageException;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Finds the files that an endpoint means. */
final class Locations {
    private static final Set<String> COMPRESSED = Set.of("gz", "zst", "zip", "bz2", "xz", "7z", "tar", "tgz");
    private static final Set<String> DATABASES = Set.of("db", "sqlite", "sqlite3");
    private static final Set<String> OTHER_FORMATS = Set.of(
            "json", "jsonl", "ndjson", "xml", "html", "yaml", "yml", "sql", "parquet", "avro", "orc", "arrow", "xlsx",
            "xlsm", "xls", "ods", "pdf");

    private Locations() {}

    static Path path(Endpoint endpoint) {
        String text = endpoint.text();
        if (text.isEmpty() || text.equals("-")) {
            throw new UsageException("Give the path of a file or folder. Standard input and output are not supported.");
        }
        try {
            Path path = Path.of(text);
            if ((text.contains("*") || text.contains("?")) && !Files.exists(path)) {
                throw new UsageException(
                        "Patterns such as " + endpoint + " are not supported. Give one file or a folder.");
            }
            return path;
        } catch (InvalidPathException invalid) {
            throw new UsageException(
                    "Cannot use " + endpoint + " as a path: " + invalid.getReason()
                            + ". A name that is not ASCII needs a locale such as LC_ALL=C.UTF-8.",
                    invalid);
        }
    }

    /** The absolute path with every link followed, as far as it exists. */
    static Path resolve(Path path) {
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

    /** The file of each table, in order of name. */
    static Map<String, Path> sourceFiles(Path path) {
        if (!Files.isDirectory(path)) {
            checkFormat(path);
            return Map.of(FileNames.tableOf(path), path);
        }
        Map<String, List<Path>> byTable = new HashMap<>();
        for (Path file : list(path, "*")) {
            if (FileNames.isDelimited(file) && !FileNames.isIgnored(file) && !Files.isDirectory(file)) {
                byTable.computeIfAbsent(FileNames.tableOf(file), table -> new ArrayList<>())
                        .add(file);
            }
        }
        if (byTable.isEmpty()) {
            throw new MillraceException("The folder " + path + " has no .csv or .tsv files.");
        }
        Map<String, Path> files = new TreeMap<>();
        byTable.forEach((table, namesakes) -> {
            for (Path file : namesakes) {
                Path other = files.put(
                        namesakes.size() == 1 ? table : file.getFileName().toString(), file);
                if (other != null) {
                    throw new MillraceException(file + " and " + other + " would be the same table. Rename one.");
                }
            }
        });
        return files;
    }

    private static void checkFormat(Path file) {
        String extension = FileNames.extension(file);
        if (COMPRESSED.contains(extension)) {
            throw new UsageException("Cannot read " + file + ": compressed files are not supported. Unpack it first.");
        }
        if (DATABASES.contains(extension)) {
            throw new UsageException("To read " + file + " as a database, write sqlite:" + file + ".");
        }
        if (OTHER_FORMATS.contains(extension)) {
            throw new UsageException(
                    "Cannot read " + file + ": ." + extension + " files are not supported. Export it as CSV or TSV.");
        }
    }

    /** The entries of a folder that match a glob; none if there is no such folder. */
    static List<Path> list(Path folder, String glob) {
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
