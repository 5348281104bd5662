package dev.millrace.sql.sqlite;

import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.schema.Typing;
import dev.millrace.sdk.source.CursorColumn;
import dev.millrace.sdk.source.Emitter;
import dev.millrace.sdk.source.Lookup;
import dev.millrace.sdk.source.Scan;
import dev.millrace.sdk.source.ScanRequest;
import dev.millrace.sdk.source.SchemaChangedException;
import dev.millrace.sdk.source.Selection;
import dev.millrace.sdk.structure.Catalog;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sessions;
import dev.millrace.sql.jdbc.Sql;
import dev.millrace.sql.jdbc.SqlLookup;
import dev.millrace.sql.jdbc.SqlSource;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads a SQLite file in one transaction. Any column may hold any value there, so a declared type counts as a guess, and
 * a value that does not fit it widens the column.
 */
final class SqliteSource extends SqlSource {

    private final Session session;
    private final Set<Selection> misleading = ConcurrentHashMap.newKeySet();
    private boolean hasScanned;

    SqliteSource(Sessions sessions) {
        super(sessions);
        session = sessions.open();
        session.begin("BEGIN");
    }

    @Override
    public Traits traits() {
        return new Traits(SqliteTypes.SYSTEM, 1, true, false);
    }

    @Override
    public synchronized List<Entry> tables() {
        return SqliteCatalog.list(session);
    }

    @Override
    public synchronized Table describe(Selection selection) {
        List<SqliteCatalog.Declared> declared =
                Cursor.over(session, "SELECT * FROM " + from(selection), Cursor::columns);
        boolean verbatim = selection.targetSystem().equals(SqliteTypes.SYSTEM);
        List<Column> columns = declared.stream()
                .map(column -> column.as(
                        verbatim
                                ? Optional.of(DataType.of(Kind.NATIVE))
                                : SqliteTypes.suggestedBy(column.declaration()),
                        Typing.INFERRED))
                .toList();
        boolean guessable = !misleading.contains(selection)
                && columns.stream().noneMatch(column -> column.typing() == Typing.UNKNOWN);
        if (!verbatim && !guessable) {
            columns = survey(selection, columns);
        }
        if (selection.query() != null) {
            return new Table(selection.table(), columns);
        }
        List<SqliteCatalog.Declared> stored = SqliteCatalog.columns(session, selection.table());
        Map<String, SqliteCatalog.Declared> byName =
                stored.stream().collect(Collectors.toMap(SqliteCatalog.Declared::name, column -> column));
        List<Column> ruled = columns.stream()
                .map(column -> Optional.ofNullable(byName.get(column.name()))
                        .map(rules -> new Column(
                                column.name(),
                                column.type(),
                                column.typing(),
                                rules.nullable(),
                                rules.generated(),
                                column.nativeType()))
                        .orElse(column))
                .toList();
        return new Table(
                selection.table(), ruled, SqliteCatalog.key(stored), SqliteCatalog.parents(session, selection.table()));
    }

    @Override
    public synchronized Catalog catalog(Set<TableName> tables) {
        return SqliteStructures.read(session, tables);
    }

    @Override
    public Scan scan(ScanRequest request) {
        return scan(request, "TRUE", false);
    }

    /** The transaction starts again with the first scan, so that writers are not held up while a run waits. */
    @Override
    public synchronized Optional<CursorColumn> cursor(Selection selection, Column column) {
        if (session.inTransaction()) {
            session.rollBack();
        }
        return Optional.of(SqliteCursorColumn.of(session, selection.table(), column, from(selection), this::scan));
    }

    /** Other kinds of values have several spellings here, and a column without a type may have a number as either. */
    @Override
    public Optional<Lookup> lookup(ScanRequest request, List<String> by) {
        return SqlLookup.columns(request, by, kind -> kind.isInteger() || kind == Kind.TEXT || kind == Kind.BINARY)
                .map(columns -> new SqlLookup(
                        columns,
                        column -> Sql.name(column.name()),
                        (column, text) -> column.type().kind() == Kind.BINARY
                                ? SqlLookup.binary(text)
                                : Sql.literal(text).replace("\0", "' || char(0) || '")
                                        + (text.matches("0|-?[1-9]\\d{0,18}") ? ", " + text : ""),
                        condition -> scan(request, condition, true),
                        false));
    }

    private synchronized Scan scan(ScanRequest request, String condition, boolean few) {
        hasScanned = true;
        if (!session.inTransaction()) {
            session.begin("BEGIN");
        }
        Selection selection = request.selection();
        boolean countable = !few
                && selection.query() == null
                && selection.filter() == null
                && tables().contains(new Entry(selection.table(), "table", false));
        long rows = countable ? session.number("SELECT count(*) FROM " + relation(selection)) : 0;
        return Scan.inOnePiece(rows, emitter -> readAll(request, condition, emitter));
    }

    @Override
    public synchronized BitSet filter(Selection selection, List<String> columns, List<List<@Nullable String>> rows) {
        // Without a snapshot to keep, a transaction would only lock writers out.
        if (!hasScanned && session.inTransaction()) {
            session.rollBack();
        }
        return SqliteJudge.filter(session, selection, relation(selection), columns, rows);
    }

    private static String relation(Selection selection) {
        return selection.query() == null ? Sql.name(selection.table()) : Sql.enclosed(selection.query()) + " AS query";
    }

    private static String from(Selection selection) {
        return relation(selection) + " WHERE "
                + (selection.filter() == null ? "TRUE" : Sql.enclosed(selection.filter()));
    }

    private List<Column> survey(Selection selection, List<Column> columns) {
        List<Survey> surveys = columns.stream().map(Survey::new).toList();
        return Cursor.over(session, "SELECT * FROM " + from(selection), cursor -> {
            while (cursor.next()) {
                for (int index = 0; index < surveys.size(); index++) {
                    surveys.get(index).see(cursor, index);
                }
            }
            return surveys.stream().map(Survey::result).toList();
        });
    }

    private synchronized void readAll(ScanRequest request, String condition, Emitter emitter) {
        try {
            RowReader.read(session, request, from(request.selection()) + " AND " + condition, emitter);
        } catch (SchemaChangedException misfit) {
            misleading.add(request.selection());
            throw misfit;
        }
    }
}
