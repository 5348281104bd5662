package dev.millrace.file;

import dev.millrace.file.csv.CsvOptions;
import dev.millrace.file.csv.CsvTable;
import dev.millrace.sdk.connector.Context;
import dev.millrace.sdk.error.Suggestions;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.schema.Typing;
import dev.millrace.sdk.source.Scan;
import dev.millrace.sdk.source.ScanRequest;
import dev.millrace.sdk.source.Selection;
import dev.millrace.sdk.source.Source;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Delimited files as tables. */
final class FileSource implements Source {
    // Each reader holds a buffer and a batch or two, and this many fit a small heap.
    private static final int READERS = 32;

    private final Map<String, Path> files;
    private final CsvOptions options;
    private final long splitBytes;
    private final Context context;
    private final Map<String, CsvTable> opened = new ConcurrentHashMap<>();

    FileSource(Map<String, Path> files, CsvOptions options, long splitBytes, Context context) {
        this.files = files;
        this.options = options;
        this.splitBytes = splitBytes;
        this.context = context;
        if (files.size() == 1) {
            // Now, while the target is opening.
            table(files.keySet().iterator().next());
        }
    }

    @Override
    public Traits traits() {
        return new Traits("file", READERS, false, true);
    }

    @Override
    public List<Entry> tables() {
        return files.keySet().stream()
                .map(name -> new Entry(TableName.of(name), "file", false))
                .toList();
    }

    @Override
    public Table describe(Selection selection) {
        CsvTable table = table(selection.table().name());
        if (selection.targetSystem().equals(traits().system())) {
            // From text to text there is nothing to gain by types, and spellings to lose.
            return new Table(
                    selection.table(),
                    table.names().stream()
                            .map(name -> new Column(name, DataType.TEXT, Typing.UNKNOWN))
                            .toList());
        }
        return new Table(selection.table(), table.columns());
    }

    @Override
    public Scan scan(ScanRequest request) {
        return table(request.selection().table().name()).scan(request);
    }

    private CsvTable table(String name) {
        Path file = files.get(name);
        if (file == null) {
            throw new UsageException(
                    "There is no file for the table " + name + ". " + Suggestions.forUnknown(name, files.keySet()));
        }
        return opened.computeIfAbsent(name, unopened -> CsvTable.open(file, options, splitBytes, context::notice));
    }

    @Override
    public void cancel() {
        opened.values().forEach(CsvTable::cancel);
    }

    @Override
    public void close() {
        opened.values().forEach(CsvTable::close);
    }
}
