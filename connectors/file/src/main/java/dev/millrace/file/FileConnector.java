package dev.millrace.file;

import static java.util.Objects.requireNonNull;

import dev.millrace.file.disk.Locations;
import dev.millrace.file.format.Format;
import dev.millrace.file.parse.Sizes;
import dev.millrace.file.source.DropFolder;
import dev.millrace.file.source.FileSource;
import dev.millrace.file.source.Listing;
import dev.millrace.file.source.Location;
import dev.millrace.file.source.Pipes;
import dev.millrace.file.source.SourceOptions;
import dev.millrace.file.target.FileTarget;
import dev.millrace.file.target.StandardOutput;
import dev.millrace.file.target.Style;
import dev.millrace.sdk.connector.Connector;
import dev.millrace.sdk.connector.Context;
import dev.millrace.sdk.connector.Endpoint;
import dev.millrace.sdk.connector.Needs;
import dev.millrace.sdk.connector.Option;
import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.connector.Watch;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.source.Source;
import dev.millrace.sdk.target.Target;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Files, folders and globs of them, and the standard streams. */
public final class FileConnector implements Connector {
    private final Sizes sizes;
    private final Pipes pipes;
    private final OutputStream standardOutput;

    public FileConnector() {
        this(Sizes.DEFAULT, new FileInputStream(FileDescriptor.in), new FileOutputStream(FileDescriptor.out));
    }

    /** A connector for which {@code -} means these streams. */
    public FileConnector(Sizes sizes, InputStream standardInput, OutputStream standardOutput) {
        this.sizes = sizes;
        this.standardOutput = standardOutput;
        pipes = new Pipes(standardInput);
    }

    @Override
    public String name() {
        return "file";
    }

    @Override
    public String form() {
        return "a file, folder/ or 'glob*', or - for stdin or stdout";
    }

    @Override
    public boolean handles(Endpoint endpoint) {
        return endpoint.scheme().isEmpty();
    }

    @Override
    public String identify(Endpoint endpoint) {
        return Location.of(endpoint).identity();
    }

    @Override
    public Endpoint resolve(Endpoint endpoint, Path folder) {
        // Joined as text, which keeps a folder's last slash.
        boolean stays = endpoint.isStandardStream()
                || endpoint.text().startsWith("~")
                || new File(endpoint.text()).isAbsolute();
        return stays ? endpoint : new Endpoint(folder + "/" + endpoint.text());
    }

    @Override
    public boolean readsWhatItWrites(Endpoint source, Endpoint target) {
        if (target.isStandardStream() || !handles(target)) {
            return false;
        }
        Path written = Locations.resolve(Locations.path(target.text()));
        Location location = Location.of(source);
        return isFolder(target)
                ? Stream.of(Format.values())
                        .anyMatch(format -> location.takesIn(written.resolve(location.table() + "." + format)))
                : location.takesIn(written);
    }

    @Override
    public Needs needs(Endpoint endpoint, Options options, boolean source) {
        Location location = Location.of(endpoint);
        if (location.isPipe()) {
            return Needs.thisMachine("A pipe leads only to this process. Use a file that the workers can see.");
        }
        Path path = location.path();
        SourceOptions given = source ? new SourceOptions(options.given()) : null;
        return given != null
                ? new Needs(
                        null,
                        List.of(path, location.newest(given)),
                        given.parser().stream().toList(),
                        List.of())
                : new Needs(
                        null,
                        List.of(
                                Files.isDirectory(path)
                                        ? path
                                        : requireNonNull(path.toAbsolutePath().getParent())),
                        List.of(),
                        List.of());
    }

    @Override
    public Source joinSource(Endpoint endpoint, Options options, Context context, String source) {
        return FileSource.open(
                Location.of(endpoint), Listing.read(source), new SourceOptions(options.given()), sizes, context);
    }

    @Override
    public List<Option> sourceOptions() {
        return SourceOptions.all();
    }

    @Override
    public boolean checksOwnOptions() {
        return true;
    }

    @Override
    public List<Option> targetOptions() {
        return Style.all();
    }

    @Override
    public Source openSource(Endpoint endpoint, Options options, Context context) {
        if (endpoint.text().matches("(?is).*\\.(java|jar)")
                && Collections.disjoint(options.given().keySet(), Set.of("format", "parser"))) {
            throw new UsageException(endpoint + " is code. To run it as a harvester, write code:" + endpoint
                    + ". To read it as data, add --from format=.");
        }
        return FileSource.open(Location.of(endpoint), pipes, new SourceOptions(options.given()), sizes, context);
    }

    @Override
    public Optional<Watch> watch(Endpoint endpoint, Options options, boolean whole) {
        return Optional.of(new DropFolder(Location.of(endpoint), new SourceOptions(options.given()), sizes, whole));
    }

    @Override
    public Target openTarget(Endpoint endpoint, Options options, Context context) {
        if (endpoint.isStandardStream()) {
            return new StandardOutput(standardOutput, Style.of(null, options), context);
        }
        Path path = Locations.path(endpoint.text());
        if (endpoint.text().matches("(?s).*[*?].*") && !Files.exists(path)) {
            throw new UsageException(
                    "A pattern such as " + endpoint + " cannot be written to. Give one file or a folder.");
        }
        boolean folder = isFolder(endpoint);
        if (folder && Files.exists(path) && !Files.isDirectory(path)) {
            throw new UsageException(path + " is a file, not a folder.");
        }
        return new FileTarget(Locations.resolve(path), folder, Style.of(folder ? null : path, options), context);
    }

    private static boolean isFolder(Endpoint target) {
        return target.text().endsWith("/") || Files.isDirectory(Locations.path(target.text()));
    }
}
