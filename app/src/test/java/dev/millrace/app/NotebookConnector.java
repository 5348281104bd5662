package dev.millrace.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.change.Backlog;
import dev.millrace.sdk.change.Capture;
import dev.millrace.sdk.change.Change;
import dev.millrace.sdk.change.ChangeSink;
import dev.millrace.sdk.change.Goal;
import dev.millrace.sdk.change.LostPositionException;
import dev.millrace.sdk.change.Mechanism;
import dev.millrace.sdk.change.Tracked;
import dev.millrace.sdk.connector.Connector;
import dev.millrace.sdk.connector.Context;
import dev.millrace.sdk.connector.Endpoint;
import dev.millrace.sdk.connector.Method;
import dev.millrace.sdk.connector.Option;
import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.schema.Typing;
import dev.millrace.sdk.source.CursorColumn;
import dev.millrace.sdk.source.CursorRange;
import dev.millrace.sdk.source.CursorScale;
import dev.millrace.sdk.source.Emitter;
import dev.millrace.sdk.source.Scan;
import dev.millrace.sdk.source.ScanRequest;
import dev.millrace.sdk.source.Selection;
import dev.millrace.sdk.source.Source;
import dev.millrace.sdk.source.Split;
import dev.millrace.sdk.text.TextCodec;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * A user's connector, written against the SDK alone: notes in memory, with a cursor, a history of changes, cached metadata and
 * methods. It leaves out whatever it has no use for.
 */
public final class NotebookConnector implements Connector {
    private static final Map<String, Notebook> NOTEBOOKS = new ConcurrentHashMap<>();
    private static final TableName NOTES = TableName.of("notes");
    private static final Option ID = new Option("id", Option.Type.INTEGER, "Id", "The note's.", true, false, null);
    private static final Option FIELD =
            Option.of("field", Option.Type.TEXT, "Field", "A new one is added to all notes.", "text");
    private static final Option VALUE =
            new Option("value", Option.Type.TEXT, "Value", "What to write.", true, false, null);

    /** The system that the connector reaches. */
    private static final class Notebook {
        final Set<String> fields = new LinkedHashSet<>(List.of("id", "version", "text"));
        final Map<String, Map<String, String>> notes = new TreeMap<>();
        final List<String> history = new ArrayList<>();
        final Map<String, Integer> delivered = new HashMap<>();
        Table cached;
        int connections;
    }

    @Override
    public String name() {
        return "notebook";
    }

    @Override
    public String form() {
        return "notebook:NAME";
    }

    @Override
    public boolean handles(Endpoint endpoint) {
        return endpoint.scheme().equals("notebook");
    }

    @Override
    public String identify(Endpoint endpoint) {
        return endpoint.text();
    }

    @Override
    public Source openSource(Endpoint endpoint, Options options, Context context) {
        return new Notes(find(endpoint));
    }

    @Override
    public Optional<Capture> openCapture(
            Endpoint endpoint, Options options, Context context, Mechanism mechanism, String flow) {
        return mechanism == Mechanism.TRIGGERS ? Optional.of(new History(find(endpoint), flow)) : Optional.empty();
    }

    @Override
    public boolean resetMetadata(Endpoint endpoint, Options options, Context context) {
        find(endpoint).cached = null;
        return true;
    }

    @Override
    public List<Method> methods() {
        return List.of(
                new Method(
                        "write",
                        Method.Kind.OPERATION,
                        "Sets a field of a note.",
                        List.of(ID, FIELD, VALUE),
                        NotebookConnector::write),
                new Method("erase", Method.Kind.OPERATION, "Removes a note.", List.of(ID), NotebookConnector::erase),
                new Method(
                        "connections",
                        Method.Kind.QUERY,
                        "How many are open.",
                        List.of(),
                        call -> Method.Reply.of("open", Integer.toString(find(call.endpoint()).connections))));
    }

    private static Method.Reply write(Method.Call call) {
        Notebook book = NOTEBOOKS.computeIfAbsent(call.endpoint().text(), name -> new Notebook());
        String id = call.arguments().text(ID).orElseThrow();
        String field = call.arguments().text(FIELD).orElseThrow();
        book.fields.add(field);
        book.history.add(id);
        String version = Integer.toString(book.history.size());
        book.notes
                .computeIfAbsent(id, added -> new HashMap<>())
                .putAll(Map.of(
                        "id",
                        id,
                        "version",
                        version,
                        field,
                        call.arguments().text(VALUE).orElseThrow()));
        return Method.Reply.of("version", version);
    }

    private static Method.Reply erase(Method.Call call) {
        Notebook book = find(call.endpoint());
        String id = call.arguments().text(ID).orElseThrow();
        book.history.add(id);
        return Method.Reply.of("erased", Boolean.toString(book.notes.remove(id) != null));
    }

    private static Notebook find(Endpoint endpoint) {
        return Optional.ofNullable(NOTEBOOKS.get(endpoint.text()))
                .orElseThrow(() -> new MillraceException("There is no " + endpoint + ". Write a note first."));
    }

    private static Batch batch(List<Column> columns, List<Map<String, String>> notes) {
        Batch batch = Batch.of(columns.stream().map(Column::type).toList());
        for (Map<String, String> note : notes) {
            for (int index = 0; index < columns.size(); index++) {
                String value = note.get(columns.get(index).name());
                if (value == null) {
                    batch.column(index).addNull();
                } else {
                    byte[] text = value.getBytes(UTF_8);
                    TextCodec.of(columns.get(index).type()).parse(text, 0, text.length, batch.column(index));
                }
            }
            batch.endRow(batch.size());
        }
        return batch;
    }

    private record Notes(Notebook book) implements Source {
        Notes {
            book.connections++;
        }

        @Override
        public Traits traits() {
            return new Traits("notebook", 1, false, false);
        }

        @Override
        public List<Entry> tables() {
            return List.of(new Entry(NOTES, "table", false));
        }

        @Override
        public Table describe(Selection selection) {
            if (book.cached == null) {
                book.cached = new Table(
                        NOTES,
                        book.fields.stream()
                                .map(field -> new Column(
                                        field,
                                        field.matches("id|version") ? DataType.of(Kind.INT64) : DataType.TEXT,
                                        Typing.DECLARED))
                                .toList(),
                        List.of("id"),
                        Set.of());
            }
            return book.cached;
        }

        @Override
        public Scan scan(ScanRequest request) {
            return new Rows(request, List.copyOf(book.notes.values()));
        }

        @Override
        public Optional<CursorColumn> cursor(Selection selection, Column column) {
            return Optional.of(new Versions(book, column.name()));
        }

        @Override
        public void close() {
            book.connections--;
        }
    }

    private record Rows(ScanRequest request, List<Map<String, String>> notes) implements Scan {
        @Override
        public Stream<Split> splits() {
            return Stream.of(new Split("1;all"));
        }

        @Override
        public long estimatedRows() {
            return notes.size();
        }

        @Override
        public void read(Split split, Emitter emitter) {
            emitter.emit(batch(request.columns(), notes));
        }
    }

    private record Versions(Notebook book, String field) implements CursorColumn {
        @Override
        public CursorScale scale() {
            return CursorScale.NUMBER;
        }

        @Override
        public Optional<BigDecimal> highest(CursorRange range, int skipped) {
            return within(range).stream()
                    .map(this::version)
                    .sorted(Comparator.reverseOrder())
                    .skip(skipped)
                    .findFirst();
        }

        @Override
        public long count(CursorRange range) {
            return within(range).size();
        }

        @Override
        public Scan scan(ScanRequest request, CursorRange range) {
            return new Rows(request, within(range));
        }

        @Override
        public Optional<String> doubt() {
            return Optional.empty();
        }

        private List<Map<String, String>> within(CursorRange range) {
            return book.notes.values().stream()
                    .filter(note -> range.contains(version(note)))
                    .toList();
        }

        private BigDecimal version(Map<String, String> note) {
            return new BigDecimal(note.get(field));
        }
    }

    /** A position is {@code 1;} and the length of the history. */
    private record History(Notebook book, String flow) implements Capture {
        @Override
        public List<String> problems(List<Tracked> tables) {
            return List.of();
        }

        @Override
        public String prepare(List<Tracked> tables, String position) {
            if (position == null) {
                book.delivered.put(flow, book.history.size());
                return end();
            }
            offset(position);
            return position;
        }

        @Override
        public Map<TableName, String> shapes(List<TableName> tables) {
            return Map.of(NOTES, String.join(",", book.fields));
        }

        @Override
        public void read(List<Tracked> tables, String position, Goal goal, ChangeSink sink) {
            for (String id : book.history.subList(offset(position), book.history.size())) {
                for (Tracked table : tables) {
                    sink.table(table.name())
                            .addAll(
                                    batch(
                                            table.request().columns(),
                                            List.of(book.notes.getOrDefault(id, Map.of("id", id)))),
                                    book.notes.containsKey(id) ? Change.UPDATE : Change.DELETE);
                }
            }
            sink.mark(end(), Instant.now());
        }

        @Override
        public void acknowledge(String position) {
            book.delivered.put(flow, offset(position));
        }

        @Override
        public Backlog backlog(String position) {
            int left = book.history.size() - offset(position);
            return new Backlog(left > 0, left + " edits");
        }

        @Override
        public List<String> teardown() {
            return book.delivered.remove(flow) == null ? List.of() : List.of("the notebook's history");
        }

        @Override
        public void cancel() {}

        @Override
        public void close() {}

        private String end() {
            return "1;" + book.history.size();
        }

        private int offset(String position) {
            int offset = position.matches("1;\\d{1,9}") ? Integer.parseInt(position.substring(2)) : -1;
            if (offset < book.delivered.getOrDefault(flow, Integer.MAX_VALUE) || offset > book.history.size()) {
                throw new LostPositionException("The notebook has no history from " + position);
            }
            return offset;
        }
    }
}
