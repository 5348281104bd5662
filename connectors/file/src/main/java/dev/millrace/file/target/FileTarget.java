package dev.millrace.file.target;

import static java.util.Objects.requireNonNull;

import dev.millrace.file.disk.DiskException;
import dev.millrace.file.disk.FileNames;
import dev.millrace.file.disk.Locations;
import dev.millrace.file.disk.Stamp;
import dev.millrace.file.source.FileName;
import dev.millrace.sdk.connector.Context;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.Writable;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.state.Mode;
import dev.millrace.sdk.state.Published;
import dev.millrace.sdk.state.StateStore;
import dev.millrace.sdk.state.TableState;
import dev.millrace.sdk.target.ExistingTable;
import dev.millrace.sdk.target.Forecast;
import dev.millrace.sdk.target.Load;
import dev.millrace.sdk.target.LoadRequest;
import dev.millrace.sdk.target.Publication;
import dev.millrace.sdk.target.Staged;
import dev.millrace.sdk.target.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** One file, or a folder with a file for each table. */
public final class FileTarget implements Target {
    private static final int WRITERS = 8;

    private final Path path;
    private final Path folder;
    private final boolean isFolder;
    private final Style style;
    private final Context context;
    private final StateStore state;
    private volatile boolean loading = true;

    public FileTarget(Path path, boolean isFolder, Style style, Context context) {
        this.path = path;
        this.isFolder = isFolder;
        this.style = style;
        this.context = context;
        folder = isFolder ? path : requireNonNull(path.getParent());
        state = context.borrowState(folder.resolve(TableName.RESERVED_PREFIX + "state.db"));
    }

    @Override
    public Traits traits() {
        Set<Mode> modes = style.format().isAppendable() ? Set.of(Mode.MIRROR, Mode.APPEND) : Set.of(Mode.MIRROR);
        return new Traits(style.format().toString(), modes, WRITERS, "", true, Integer.MAX_VALUE);
    }

    @Override
    public Optional<TableName> onlyTable() {
        if (isFolder) {
            return Optional.empty();
        }
        // All files of a folder share its state, in which orders.tsv must not pass for orders.csv.
        String name = path.getFileName().toString();
        return Optional.of(
                TableName.of(name.endsWith(".csv") ? FileName.of(path).table() : name));
    }

    private TargetFile file(TableName table) {
        Path file = isFolder ? Locations.resolve(FileNames.fileOf(path, table.name(), style.suffix())) : path;
        return new TargetFile(file, table, style, state, context);
    }

    @Override
    public Optional<ExistingTable> inspect(TableName table) {
        TargetFile file = file(table);
        if (loading) {
            file.recover();
        }
        Optional<ExistingTable> found = (loading ? file : file.asPublished()).inspect();
        if (found.isEmpty() && !loading && isFolder) {
            siblings(table)
                    .findFirst()
                    .ifPresent(other -> context.notice(
                            "The folder has " + other.getFileName() + ". If that is meant, add --to format="
                                    + FileName.of(other).extension() + "."));
        }
        return found;
    }

    @Override
    public void expectNoLoads() {
        loading = false;
    }

    @Override
    public Forecast foresee(List<LoadRequest> requests) {
        List<String> problems = Stream.concat(
                        Writable.folderProblem(folder).stream(),
                        requests.stream()
                                .flatMap(request -> Writable.fileProblem(
                                        file(request.table().name()).path())
                                        .stream()))
                .toList();
        return new Forecast(List.of(), Map.of(), problems, List.of());
    }

    @Override
    public StateStore state() {
        return state;
    }

    @Override
    public Load begin(LoadRequest request) {
        if (!traits().modes().contains(request.mode())) {
            throw new UsageException("A file cannot be loaded in " + request.mode() + " mode. Use mirror or append.");
        }
        TargetFile file = file(request.table().name());
        requireNoAppendBeside(request, file);
        makeFolder();
        file.requireWritable();
        state.begin(request.claim());
        try {
            file.recover();
            file.removeLeftovers(request.claim());
            ExistingTable existing = request.existing();
            file.expect(existing == null ? null : existing.identity());
            return new FileLoad(request, file, state, context);
        } catch (RuntimeException failure) {
            state.abandon(request.claim());
            throw failure;
        }
    }

    /** A folder's state knows a table by its name alone, so what one format has been given would pass for the other's. */
    private void requireNoAppendBeside(LoadRequest request, TargetFile file) {
        TableName table = request.table().name();
        for (TableState flow : state.flowsOf(table)) {
            Published last = flow.published();
            if (last == null || (last.mode() != Mode.APPEND && request.mode() != Mode.APPEND)) {
                continue;
            }
            siblings(table)
                    .filter(other -> Stamp.of(other).map(Stamp::identity).equals(Optional.of(last.identity()))
                            // A copy of the folder has other times.
                            || (isFolder
                                    && request.existing() == null
                                    && !FileName.of(other).format().equals(Optional.of(style.format()))))
                    .filter(other -> !Locations.resolve(other).equals(file.path()))
                    .findFirst()
                    .ifPresent(other -> {
                        throw new UsageException(other + " holds " + table
                                + " already, and a folder can keep track of appends in only one format. Write "
                                + file.path().getFileName() + " to another folder.");
                    });
        }
    }

    /** The files here that are named after a table. */
    private Stream<Path> siblings(TableName table) {
        return Style.suffixes()
                .map(suffix -> FileNames.fileOf(folder, table.name(), suffix))
                .filter(Files::isRegularFile);
    }

    private void makeFolder() {
        try {
            if (!Files.isDirectory(folder)) {
                Files.createDirectories(folder);
            }
        } catch (IOException failure) {
            throw new DiskException("create", folder, failure);
        }
    }

    @Override
    public Publication publish(List<Staged> loads) {
        return new FilePublication(loads, state);
    }

    @Override
    public void close() {}
}
