package dev.millrace.code.source;

import static java.util.Objects.requireNonNull;

import dev.millrace.code.harvester.Harvester;
import dev.millrace.code.harvester.Query;
import dev.millrace.code.harvester.Setup;
import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.Operation;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.connector.Context;
import dev.millrace.sdk.connector.Option;
import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.Digests;
import dev.millrace.sdk.internal.Suggestions;
import dev.millrace.sdk.internal.values.Equalities;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.schema.Typing;
import dev.millrace.sdk.source.Emitter;
import dev.millrace.sdk.source.Lookup;
import dev.millrace.sdk.source.Scan;
import dev.millrace.sdk.source.ScanRequest;
import dev.millrace.sdk.source.Selection;
import dev.millrace.sdk.source.Source;
import dev.millrace.sdk.text.TextCodec;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads a harvester's tables, one at a time. A parameter that names a column is checked against each row too, so a class
 * that overlooks one is slow rather than wrong.
 */
public final class HarvesterSource implements Source {
    public static final Option RECHECK = Option.of(
            "recheck",
            Option.Type.BOOLEAN,
            "Recheck rows",
            "Whether to leave out rows whose columns differ from parameters with their names.",
            "true");

    private final Harvester harvester;
    private final Setup setup;
    private final boolean rechecks;
    private final Context context;
    private final Set<String> noted = new HashSet<>();
    private final Map<TableName, Table> described = new ConcurrentHashMap<>();

    /** Takes the harvester over. */
    public HarvesterSource(Harvester harvester, Options options, Context context) {
        this.harvester = harvester;
        this.context = context;
        setup = Setup.of(options);
        rechecks = options.flag(RECHECK).orElseThrow();
    }

    @Override
    public Traits traits() {
        return new Traits("code", 1, true, true);
    }

    @Override
    public synchronized List<Entry> tables() {
        return harvester.tables().stream()
                .map(name -> new Entry(TableName.of(name), "table", false))
                .toList();
    }

    @Override
    public synchronized Table describe(Selection selection) {
        if (selection.query() != null) {
            throw new UsageException(
                    "A harvester has tables, and takes no query. Name a table, and give it parameters with a where.");
        }
        Table table = described.computeIfAbsent(selection.table(), name -> harvester.describe(name.name()));
        BiPredicate<Batch, Integer> unused =
                checked(Equalities.parse(selection.filter()), table).test(table.columns());
        return table;
    }

    /** A parameter that no row shows makes another table of it, as another connection does. */
    @Override
    public Optional<String> origin(Selection selection) {
        String terms = setup.connection()
                + '\0'
                + setup.user()
                + '\0'
                + unchecked(selection).terms();
        return Optional.of(selection.table() + " with connection, user and parameters "
                + Digests.nameFor(terms).substring(0, 8));
    }

    @Override
    public Scan scan(ScanRequest request) {
        return Scan.inOnePiece(
                emitter -> query(request, Equalities.parse(request.selection().filter()), emitter));
    }

    @Override
    public Optional<Lookup> lookup(ScanRequest request, List<String> by) {
        Equalities where = Equalities.parse(request.selection().filter());
        return Optional.of(new Lookup() {
            @Override
            public int mostKeys() {
                return 1;
            }

            @Override
            public void read(List<List<String>> keys, Emitter emitter) {
                query(request, where.and(by, keys.get(0)), emitter);
            }
        });
    }

    @Override
    public BitSet filter(Selection selection, List<String> names, List<List<@Nullable String>> rows) {
        Table table = describe(selection);
        List<Column> columns = names.stream()
                .map(name -> table.column(name).orElseThrow())
                .map(column -> column.typed(DataType.of(column.type().kind()), Typing.DECLARED))
                .toList();
        BiPredicate<Batch, Integer> test =
                checked(Equalities.parse(selection.filter()), table).test(columns);
        Batch batch = new Batch(
                columns.stream()
                        .map(column -> new Vector(column.type(), rows.size(), 64))
                        .toList(),
                rows.size(),
                Operation.WRITE);
        BitSet passed = new BitSet();
        for (List<@Nullable String> row : rows) {
            for (int column = 0; column < columns.size(); column++) {
                TextCodec.addOrNull(row.get(column), batch.column(column));
            }
            passed.set(batch.size(), test.test(batch, batch.size()));
            batch.endRow(-1);
        }
        return passed;
    }

    @Override
    public void cancel() {
        harvester.cancel();
    }

    @Override
    public void close() {
        harvester.close();
    }

    /** The parameters that only the class can apply. */
    Equalities unchecked(Selection selection) {
        return Equalities.parse(selection.filter())
                .besides(rechecks ? describe(selection).columnNames() : List.of());
    }

    /** Gives the rows of a query with these columns, in this order. */
    synchronized void read(
            Query.Of rows,
            Table table,
            List<String> wanted,
            Equalities parameters,
            String since,
            Consumer<Batch> consumer) {
        Equalities checked = checked(parameters, table);
        noteSlips(parameters, table);
        List<Column> columns = table.columns().stream()
                .filter(column ->
                        wanted.contains(column.name()) || checked.names().contains(column.name()))
                .toList();
        Map<String, String> given = new LinkedHashMap<>();
        parameters.terms().forEach(term -> given.put(term.name(), term.value()));
        Query query = new Query(rows, table.name().name(), columns, given, since);
        BiPredicate<Batch, Integer> test = checked.test(columns);
        int[] places = wanted.stream().mapToInt(query.names()::indexOf).toArray();
        boolean asGiven = checked.terms().isEmpty() && wanted.equals(query.names());
        harvester.start(query);
        for (Batch batch = harvester.next(); batch != null; batch = harvester.next()) {
            Batch all = batch;
            Batch kept = asGiven ? all : all.keeping(row -> test.test(all, row), places);
            if (kept.size() < all.size()) {
                context.notice("Some rows that the harvester gave for " + table.name()
                        + " differ from the parameters in " + String.join(", ", new LinkedHashSet<>(checked.names()))
                        + ", and were left out. If it gives those another meaning, set the option recheck=false.");
            }
            if (kept.size() > 0) {
                consumer.accept(kept);
            }
        }
    }

    /** A class would most likely pass over a mistyped column, and give every row. */
    private void noteSlips(Equalities parameters, Table table) {
        for (String name : parameters.besides(table.columnNames()).names()) {
            if (noted.add(table.name() + "." + name)) {
                Suggestions.nearest(name, table.columnNames())
                        .ifPresent(meant -> context.notice("warning: " + name + " is no column of " + table.name()
                                + ", so only the harvester can apply it. Did you mean " + meant + "?"));
            }
        }
    }

    private void query(ScanRequest request, Equalities parameters, Emitter emitter) {
        read(
                Query.Of.QUERY,
                requireNonNull(described.get(request.selection().table())),
                request.columns().stream().map(Column::name).toList(),
                parameters,
                "",
                emitter::emit);
    }

    private Equalities checked(Equalities parameters, Table table) {
        return parameters.among(rechecks ? table.columnNames() : List.of());
    }
}
