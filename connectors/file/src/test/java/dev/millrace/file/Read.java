package dev.millrace.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.file.parse.Sizes;
import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.RawRecord;
import dev.millrace.sdk.connector.Endpoint;
import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.schema.Typing;
import dev.millrace.sdk.source.Scan;
import dev.millrace.sdk.source.ScanRequest;
import dev.millrace.sdk.source.SchemaChangedException;
import dev.millrace.sdk.source.Selection;
import dev.millrace.sdk.source.Source;
import dev.millrace.sdk.source.Split;
import dev.millrace.sdk.text.TextCodec;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads a file as the engine would, and holds what came of it. */
final class Read {
    final List<List<String>> rows = new ArrayList<>();
    final List<Long> locators = new ArrayList<>();
    final List<Rejected> rejects = new ArrayList<>();
    final List<RawRecord> records = new ArrayList<>();
    final MemoryState context = new MemoryState();
    Table table;
    Scan scan;
    Set<String> fingerprints;
    Map<String, String> detected;
    boolean restarted;

    private final Path path;
    private final Map<String, String> options = new HashMap<>();
    private long splitBytes = 1 << 20;
    private int bufferBytes = Sizes.DEFAULT.buffer();
    private byte[] standardInput = {};
    private boolean appending;
    private int mostRows = Integer.MAX_VALUE;
    private Set<String> loaded = Set.of();
    private Function<List<Column>, List<Column>> choice = columns -> columns;

    record Rejected(long line, long offset, String raw, String terminator, String reason, List<String> values) {}

    Read(Path path) {
        this.path = path;
    }

    static Read of(Path folder, String content) {
        return of(folder, "data.csv", content);
    }

    static Read of(Path folder, String name, String content) {
        return new Read(save(folder.resolve(name), content.getBytes(UTF_8)));
    }

    static Path save(Path file, byte[] content) {
        try {
            return Files.write(file, content);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    static List<String> row(String... values) {
        return Arrays.asList(values);
    }

    Read with(String option, String value) {
        options.put(option, value);
        return this;
    }

    Read splitEvery(long bytes) {
        splitBytes = bytes;
        return this;
    }

    /** Has the read fail once it has this many rows. */
    Read upTo(int count) {
        mostRows = count;
        return this;
    }

    Read bufferOf(int bytes) {
        bufferBytes = bytes;
        return this;
    }

    static Read piped(byte[] content) {
        Read read = new Read(Path.of("-"));
        read.standardInput = content;
        return read;
    }

    /** Reads as an append does, after these earlier reads. */
    Read after(Read... earlier) {
        appending = true;
        loaded = Stream.of(earlier).flatMap(read -> read.fingerprints.stream()).collect(Collectors.toSet());
        return this;
    }

    Read asking(Column... columns) {
        choice = described -> List.of(columns);
        return this;
    }

    Read declaring(String type) {
        DataType declared = DataType.parse(type).orElseThrow();
        choice = columns -> columns.stream()
                .map(column -> column.typed(declared, Typing.DECLARED))
                .toList();
        return this;
    }

    Source open() {
        FileConnector connector = new FileConnector(
                new Sizes(splitBytes, bufferBytes),
                new ByteArrayInputStream(standardInput),
                OutputStream.nullOutputStream());
        return connector.openSource(new Endpoint(path.toString()), Options.unchecked(options), context);
    }

    Read run() {
        try (Source source = open()) {
            try {
                load(source);
            } catch (SchemaChangedException misguessed) {
                restarted = true;
                load(source);
            }
        }
        return this;
    }

    Scan plan(Source source) {
        Selection selection = Selection.of(source.tables().get(0).name());
        table = source.describe(selection);
        scan = source.scan(new ScanRequest(selection, choice.apply(table.columns()), loaded, appending));
        return scan;
    }

    private void load(Source source) {
        rows.clear();
        locators.clear();
        rejects.clear();
        records.clear();
        for (Split split : plan(source).splits().toList()) {
            scan.read(split, emitted -> take((Batch) emitted));
        }
        fingerprints = scan.fingerprints();
        detected = source.detected(Selection.of(table.name()));
    }

    private void take(Batch batch) {
        if (rows.size() + rejects.size() > mostRows) {
            throw new MillraceException("Too many rows.");
        }
        for (int row = 0; row < batch.size(); row++) {
            Batch.Rejection rejection = batch.rejections().get(row);
            List<String> values = TextCodec.texts(batch, row);
            if (rejection == null) {
                rows.add(values);
                locators.add(batch.locator(row));
            } else {
                RawRecord raw = rejection.record();
                records.add(raw);
                String text = new String(raw.bytes(), UTF_8);
                rejects.add(new Rejected(raw.line(), raw.offset(), text, raw.terminator(), rejection.reason(), values));
            }
        }
    }

    List<String> types() {
        return table.columns().stream()
                .map(column -> column.name() + " " + column.type())
                .toList();
    }

    /** All that must not depend on how the file was cut and buffered. */
    List<Object> outcome() {
        try {
            run();
            return List.of(table, rows, rejects);
        } catch (MillraceException refusal) {
            assertThat(refusal).isNotInstanceOf(SchemaChangedException.class);
            return List.of(refusal.getMessage());
        }
    }

    List<String> column(int index) {
        return rows.stream().map(row -> row.get(index)).toList();
    }

    String notices() {
        return String.join("\n", context.notices);
    }
}
