package dev.millrace.app;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.RawRecord;
import dev.millrace.sdk.change.Capture;
import dev.millrace.sdk.change.Change;
import dev.millrace.sdk.change.ChangeSink;
import dev.millrace.sdk.change.Goal;
import dev.millrace.sdk.change.Mechanism;
import dev.millrace.sdk.change.Tracked;
import dev.millrace.sdk.connector.Connector;
import dev.millrace.sdk.connector.Context;
import dev.millrace.sdk.connector.Endpoint;
import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.schema.Typing;
import dev.millrace.sdk.source.Scan;
import dev.millrace.sdk.source.ScanRequest;
import dev.millrace.sdk.source.Selection;
import dev.millrace.sdk.source.Source;
import dev.millrace.sdk.state.StateStore;
import dev.millrace.sdk.text.TextCodec;
import dev.millrace.testkit.scratch.ScratchDatabase;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;

/** Reads a source's change log with no engine in between, so that a test sees each change and each reason to reload. */
final class Tap implements ChangeSink, Context {
    /** Each change as its kind, its table and its row, or as RELOAD, a table and the reason. */
    private final List<String> heard = new ArrayList<>();

    private final Map<TableName, TableSink> sinks = new HashMap<>();
    private final Endpoint endpoint;
    private final Connector connector;
    private final Options options;
    private final List<String> names;
    private final String targetSystem;
    private List<Tracked> tables;
    private final Map<TableName, String> shapes;
    private String position;

    /** Starts at the source's present. Dates and times are asked for as they are for a target that has their columns. */
    Tap(ScratchDatabase database, String targetSystem, Map<String, String> given, String... names) {
        endpoint = new Endpoint(database.endpoint());
        connector = ServiceLoader.load(Connector.class).stream()
                .map(ServiceLoader.Provider::get)
                .filter(each -> each.handles(endpoint))
                .findFirst()
                .orElseThrow();
        options = new Options("the source", connector.sourceOptions(), given);
        this.names = List.of(names);
        this.targetSystem = targetSystem;
        tables = describe();
        try (Capture capture = open()) {
            shapes = capture.shapes(tables.stream().map(Tracked::name).toList());
            assertThat(capture.problems(tables)).isEmpty();
            position = capture.prepare(tables, null);
        }
    }

    Tap(ScratchDatabase database, String... names) {
        this(database, "", Map.of(), names);
    }

    /** What has happened since the last call. */
    List<String> changes() {
        heard.clear();
        try (Capture capture = open()) {
            capture.read(tables, capture.prepare(tables, position), new Goal.Present(), this);
        }
        return List.copyOf(heard);
    }

    /** The tables that must be loaded again, for what has happened since the last call. */
    List<String> reloads() {
        return changes().stream()
                .filter(line -> line.startsWith("RELOAD"))
                .map(line -> line.split(" ")[1])
                .sorted()
                .toList();
    }

    /** Takes on the first table's new columns, and says what its older rows have in them. */
    Optional<Map<String, String>> carryOn() {
        tables = describe();
        sinks.clear();
        Tracked table = tables.get(0);
        try (Capture capture = open()) {
            String earlier = requireNonNull(shapes.get(table.name()));
            capture.shapes(List.of(table.name()));
            capture.prepare(tables, position);
            return capture.carryOn(table, earlier);
        }
    }

    /** Every row as a scan gives it, in the form of an insert. */
    List<String> scan() {
        List<String> rows = new ArrayList<>();
        try (Source source = connector.openSource(endpoint, options, this)) {
            tables.forEach(table -> source.describe(table.request().selection()));
            for (Tracked table : tables) {
                Scan scan = source.scan(table.request());
                scan.splits()
                        .forEach(split -> scan.read(split, emitted -> {
                            for (int row = 0; row < emitted.size(); row++) {
                                rows.add(line(Change.INSERT, table.name(), (Batch) emitted, row));
                            }
                        }));
            }
        }
        return rows;
    }

    private List<Tracked> describe() {
        try (Source source = connector.openSource(endpoint, options, this)) {
            return names.stream()
                    .map(name -> {
                        Selection selection = new Selection(TableName.of(name), null, null, targetSystem);
                        Table table = source.describe(selection);
                        List<Column> columns = table.columns().stream()
                                .map(column -> new Column(
                                        column.name(),
                                        column.type(),
                                        Typing.DECLARED,
                                        column.nullable(),
                                        column.generated(),
                                        column.nativeType()))
                                .toList();
                        return new Tracked(table, new ScanRequest(selection, columns), table.key());
                    })
                    .toList();
        }
    }

    private Capture open() {
        return connector
                .openCapture(endpoint, options, this, Mechanism.LOG, "0123456789abcdef")
                .orElseThrow();
    }

    private static String line(Change change, TableName table, Batch batch, int row) {
        Batch.Rejection rejection = batch.rejections().get(row);
        return change + " " + table + " " + RawRecord.line(TextCodec.texts(batch, row))
                + (rejection == null
                        ? ""
                        : " REJECTED " + rejection.reason() + " "
                                + new String(requireNonNull(rejection.record()).bytes(), ISO_8859_1));
    }

    @Override
    public TableSink table(TableName name) {
        List<DataType> types = tables.stream()
                .filter(table -> table.name().equals(name))
                .findFirst()
                .orElseThrow()
                .request()
                .types();
        return sinks.computeIfAbsent(name, unknown -> new TableSink() {
            private Batch batch = Batch.of(types);

            @Override
            public Batch batch() {
                return batch;
            }

            @Override
            public void end(Change change) {
                batch.endRow(0);
                heard.add(line(change, name, batch, batch.size() - 1));
                batch = batch.isFull() ? batch.next() : batch;
            }

            @Override
            public void unchanged(int column) {
                throw new UnsupportedOperationException();
            }
        });
    }

    @Override
    public void reload(TableName table, String reason) {
        heard.add("RELOAD " + table + " " + reason);
    }

    @Override
    public boolean wantsMark() {
        return false;
    }

    @Override
    public void mark(String reached, Instant time) {
        position = reached;
    }

    @Override
    public void notice(String message) {}

    @Override
    public StateStore borrowState(Path defaultFile) {
        throw new UnsupportedOperationException();
    }
}
