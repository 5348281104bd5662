package dev.millrace.sql.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.TransientException;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.source.CursorColumn;
import dev.millrace.sdk.source.CursorScale;
import dev.millrace.sdk.source.Lookup;
import dev.millrace.sdk.source.OpenWork;
import dev.millrace.sdk.source.Scan;
import dev.millrace.sdk.source.ScanRequest;
import dev.millrace.sdk.source.Selection;
import dev.millrace.sdk.structure.Catalog;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sessions;
import dev.millrace.sql.jdbc.Sql;
import dev.millrace.sql.jdbc.SqlLookup;
import dev.millrace.sql.jdbc.SqlSource;
import dev.millrace.sql.postgres.catalog.CatalogColumn;
import dev.millrace.sql.postgres.catalog.CatalogTable;
import dev.millrace.sql.postgres.catalog.Description;
import dev.millrace.sql.postgres.catalog.PostgresStructures;
import dev.millrace.sql.postgres.catalog.PostgresTypes;
import java.util.BitSet;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads PostgreSQL at one moment. One session locks each table as it is described and then exports a snapshot, which
 * every reader imports. Locking first matters: a table that is truncated or rewritten after a snapshot was taken looks
 * empty to it.
 */
final class PostgresSource extends SqlSource {
    // A reader's lock can queue behind an ALTER TABLE that waits for ours. Only starting again ends that, and
    // until then the application queues too.
    static final String LOCK_TIMEOUT = "lock_timeout = '3s'";

    private final Session coordinator;
    private final PostgresTypes types = new PostgresTypes();
    private final Map<Selection, Described> described = new HashMap<>();
    private final Map<TableName, Description> expected = new HashMap<>();
    private @Nullable String snapshot;
    /** The idle ones of those on which cursors ask outside the snapshot. */
    private final Deque<Session> present = new ConcurrentLinkedDeque<>();

    /**
     * A selection that has been checked.
     *
     * @param table null for a query
     */
    private record Described(
            String from,
            List<CatalogColumn> columns,
            @Nullable CatalogTable table,
            CatalogTable.Extent extent) {}

    PostgresSource(Sessions sessions) {
        super(sessions);
        coordinator = sessions.open();
        coordinator.begin("BEGIN ISOLATION LEVEL READ COMMITTED READ ONLY; " + PostgresActivity.MARK_AS_READER);
    }

    /** One that reads at a snapshot which another keeps alive, with its locks. */
    PostgresSource(Sessions sessions, String exported) {
        this(sessions);
        coordinator.execute("SET LOCAL " + LOCK_TIMEOUT);
        snapshot = exported;
    }

    @Override
    public Traits traits() {
        return new Traits(PostgresTypes.SYSTEM, Integer.MAX_VALUE, true, false);
    }

    @Override
    public int lanes() {
        return sessions.lanes();
    }

    @Override
    public synchronized List<Entry> tables() {
        return CatalogTable.list(coordinator);
    }

    @Override
    public synchronized void expect(Collection<Selection> selections) {
        Set<TableName> whole = selections.stream()
                .filter(selection -> selection.query() == null && selection.filter() == null)
                .map(Selection::table)
                .collect(Collectors.toSet());
        List<CatalogTable> tables = whole.size() < 2 ? List.of() : CatalogTable.plain(coordinator, whole);
        if (tables.isEmpty()) {
            return;
        }
        coordinator.savepoint();
        try {
            coordinator.execute(tables.stream()
                    .map(CatalogTable::ownRows)
                    .collect(joining(", ", "LOCK TABLE ", " IN ACCESS SHARE MODE")));
            // Until it was locked, a name could pass to another table.
            Set<CatalogTable> locked = new HashSet<>(tables);
            expected.putAll(Description.of(
                    coordinator,
                    types,
                    CatalogTable.plain(coordinator, whole).stream()
                            .filter(locked::contains)
                            .toList()));
            coordinator.releaseSavepoint();
        } catch (TransientException lost) {
            throw lost;
        } catch (MillraceException failure) {
            // Describing each table will say which it was.
            coordinator.rollBackToSavepoint();
        }
    }

    @Override
    public synchronized Table describe(Selection selection) {
        Description known =
                selection.query() == null && selection.filter() == null ? expected.get(selection.table()) : null;
        if (known != null) {
            return keep(selection, known, " WHERE TRUE");
        }
        // A failure would end the transaction, and with it the locks and the chance to find other tables' problems.
        coordinator.savepoint();
        try {
            Table table = check(selection);
            coordinator.releaseSavepoint();
            return table;
        } catch (TransientException lost) {
            throw lost;
        } catch (MillraceException failure) {
            coordinator.rollBackToSavepoint();
            throw failure;
        }
    }

    @Override
    public synchronized Catalog catalog(Set<TableName> tables) {
        List<CatalogTable> wanted = described.values().stream()
                .map(Described::table)
                .filter(table -> table != null && table.isTable() && tables.contains(table.name()))
                .toList();
        try (Session session = sessions.open()) {
            session.onClose("RESET lock_timeout");
            session.execute("SET " + LOCK_TIMEOUT);
            return PostgresStructures.read(session, wanted);
        }
    }

    private Table check(Selection selection) {
        String where = " WHERE " + (selection.filter() == null ? "TRUE" : Sql.enclosed(selection.filter()));
        if (selection.query() != null) {
            String from = Sql.enclosed(selection.query()) + " AS query" + where;
            List<CatalogColumn> columns =
                    CatalogColumn.ofQuery(coordinator, types, "SELECT * FROM " + from + " LIMIT 0");
            described.put(selection, new Described(from, columns, null, CatalogTable.Extent.UNKNOWN));
            return new Table(
                    selection.table(),
                    columns.stream().map(CatalogColumn::column).toList());
        }
        CatalogTable table = CatalogTable.find(coordinator, selection.table())
                .orElseThrow(() -> new MillraceException("The source has no table " + selection.table() + "."));
        // Takes the locks, and shows now that the filter works and that the table may be read.
        coordinator.execute("SELECT FROM " + table.ownRows() + where + " LIMIT 0");
        return keep(
                selection,
                requireNonNull(
                        Description.of(coordinator, types, List.of(table)).get(table.name())),
                where);
    }

    private Table keep(Selection selection, Description found, String where) {
        described.put(
                selection,
                new Described(found.source().ownRows() + where, found.columns(), found.source(), found.extent()));
        return found.table();
    }

    @Override
    public Scan scan(ScanRequest request) {
        return scan(request, "TRUE", false);
    }

    @Override
    public synchronized Optional<CursorColumn> cursor(Selection selection, Column column) {

        Described source = requireNonNull(described.get(selection));
        return Optional.of(new PostgresCursor(
                this,
                CursorScale.of(selection.table(), column),
                column.name(),
                source.table() == null ? 0 : source.table().oid(),
                source.from(),
                this::scan));
    }

    /** A quoted literal takes its column's type. */
    @Override
    public Optional<Lookup> lookup(ScanRequest request, List<String> by) {
        return SqlLookup.columns(request, by, kind -> kind != Kind.JSON)
                .map(columns -> new SqlLookup(
                        columns,
                        column -> Sql.name(column.name()),
                        (column, text) -> text.indexOf('\0') < 0 ? Sql.literal(text) : "NULL",
                        condition -> scan(request, condition, true),
                        false));
    }

    @Override
    public Optional<List<OpenWork>> openWork() {
        return Optional.of(sessions.with(PostgresActivity::list));
    }

    private synchronized Scan scan(ScanRequest request, String condition, boolean few) {
        String begin = beginReading();
        Described source = requireNonNull(described.get(request.selection()));
        List<CatalogColumn> columns = request.columns().stream()
                .map(wanted -> column(request.selection(), wanted.name()))
                .toList();

        return new PostgresScan(
                () -> reader(begin),
                request.selection(),
                source.from() + " AND " + condition,
                columns,
                few && !source.extent().isSmall() ? CatalogTable.Extent.UNKNOWN : source.extent(),
                condition.equals("TRUE") ? snapshot : null);
    }

    @Override
    public BitSet filter(Selection selection, List<String> columns, List<List<@Nullable String>> rows) {
        StringJoiner typed = new StringJoiner(", ");
        for (int index = 0; index < columns.size(); index++) {
            typed.add("asked.column" + (index + 2) + "::"
                    + column(selection, columns.get(index)).looseDeclaration() + " AS " + Sql.name(columns.get(index)));
        }
        BitSet passed = new BitSet();
        try (Session session = reader(beginReading())) {
            session.query(
                            "SELECT column1 FROM (" + Sql.numberedValues(rows)
                                    + ") asked WHERE EXISTS (SELECT FROM (SELECT " + typed + ") AS "
                                    + Sql.name(selection.table().name()) + " WHERE "
                                    + Sql.enclosed(requireNonNull(selection.filter())) + ")",
                            row -> row.getInt(1))
                    .forEach(passed::set);
        }
        return passed;
    }

    private synchronized CatalogColumn column(Selection selection, String name) {
        return requireNonNull(described.get(selection)).columns().stream()
                .filter(each -> each.column().name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    /** Has readers see what another session has exported. This source keeps that snapshot alive from now on. */
    synchronized void adopt(String exported) {
        snapshot = exported;
        snapshot = reader(beginReading()).strings("SELECT pg_export_snapshot()").get(0);
    }

    /** Works outside the snapshot and any transaction. */
    <T> T now(Function<Session, T> work) {
        Session session = present.poll();
        if (session == null) {
            session = sessions.open();
            session.execute("SET default_transaction_read_only = on; SET " + LOCK_TIMEOUT);
        }
        T result = work.apply(session);
        present.push(session);
        return result;
    }

    /** The server process that holds the locks on the described tables. */
    synchronized long lockHolder() {
        return coordinator.number("SELECT pg_backend_pid()");
    }

    /** The statements that put a session on the snapshot, which is taken when it is first needed. */
    private synchronized String beginReading() {
        if (snapshot == null) {
            snapshot = coordinator.strings("SELECT pg_export_snapshot()").get(0);
        }
        return "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET TRANSACTION SNAPSHOT " + Sql.literal(snapshot)
                + "; SET LOCAL " + LOCK_TIMEOUT + "; " + PostgresActivity.MARK_AS_READER;
    }

    private Session reader(String begin) {
        Session session = sessions.open();
        try {
            session.begin(begin);
            return session;
        } catch (MillraceException failure) {
            session.close();
            throw new TransientException("The source's snapshot was lost. " + failure.getMessage(), failure);
        }
    }
}
