package dev.millrace.file;

import dev.millrace.file.csv.CsvOptions;
import dev.millrace.file.csv.CsvTable;
import dev.millrace.sdk.connector.Connector;
import dev.millrace.sdk.connector.Context;
import dev.millrace.sdk.connector.Endpoint;
import dev.millrace.sdk.connector.Option;
import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.source.Source;
import dev.millrace.sdk.target.Target;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Delimited files, and folders of them. */
public final class FileConnector implements Connector {
    private final long splitBytes;

    public FileConnector() {
        this(CsvTable.SPLIT_BYTES);
    }

    /** A connector that starts a new split at the first record after every {@code splitBytes} bytes. */
    public FileConnector(long splitBytes) {
        this.splitBytes = splitBytes;
    }

    @Override
    public String name() {
        return "file";
    }

    @Override
    public String form() {
        return "path.csv, path.tsv or folder/";
    }

    @Override
    public boolean handles(Endpoint endpoint) {
        return endpoint.scheme().isEmpty();
    }

    @Override
    public String identify(Endpoint endpoint) {
        return Locations.resolve(Locations.path(endpoint)).toString();
    }

    @Override
    public List<Option> sourceOptions() {
        return CsvOptions.FOR_SOURCE;
    }

    @Override
    public List<Option> targetOptions() {
        return CsvOptions.FOR_TARGET;
    }

    @Override
    public Source openSource(Endpoint endpoint, Options options, Context context) {
        return new FileSource(
                Locations.sourceFiles(Locations.path(endpoint)), CsvOptions.of(options), splitBytes, context);
    }

    @Override
    public Target openTarget(Endpoint endpoint, Options options, Context context) {
        Path path = Locations.path(endpoint);
        boolean folder = endpoint.text().endsWith("/") || Files.isDirectory(path);
        if (!folder && !FileNames.isDelimited(path)) {
            throw new UsageException("Cannot tell what to write to " + path + ". Give a file that ends in .csv or .tsv,"
                    + " a folder that ends in /, or a database such as sqlite:shop.db.");
        }
        if (folder && Files.exists(path) && !Files.isDirectory(path)) {
            throw new UsageException(path + " is a file, not a folder.");
        }
        return new FileTarget(Locations.resolve(path), folder, CsvOptions.of(options), context);
    }
}
