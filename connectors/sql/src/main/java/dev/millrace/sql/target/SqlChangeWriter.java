package dev.millrace.sql.target;

import static java.util.Objects.requireNonNull;

import dev.millrace.sdk.internal.Futures;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.state.Checkpoint;
import dev.millrace.sdk.state.Deletes;
import dev.millrace.sdk.target.ChangeWriter;
import dev.millrace.sdk.target.LoadRequest;
import dev.millrace.sdk.target.ShortcutFailedException;
import dev.millrace.sql.difference.DifferenceDialect;
import dev.millrace.sql.difference.ParentsFirst;
import dev.millrace.sql.jdbc.RefusedException;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sessions;
import dev.millrace.sql.state.Ledger;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Applies changes with a few statements for each table, on a connection that keeps their temporary stages. */
final class SqlChangeWriter implements ChangeWriter {
    private static final int LEAST_FOR_LANES = 8;

    private final Database database;
    private final DifferenceDialect dialect;
    private final Ledger ledger;
    private final Map<TableName, ChangedTable> tables = new HashMap<>();
    private final Session session;

    SqlChangeWriter(Database database, DifferenceDialect dialect, Ledger ledger) {
        this.database = database;
        this.dialect = dialect;
        this.ledger = ledger;
        session = database.sessions().open();
    }

    /** Hard deletes go first, children before parents, which frees keys and unique values for the rows that follow. */
    @Override
    public List<Applied> apply(List<Changes> changes) {
        Map<TableName, Changes> byName = new LinkedHashMap<>();
        changes.forEach(each -> byName.put(each.request().table().name(), each));
        Map<TableName, Long> deleted = new HashMap<>();
        Map<TableName, Long> written = new HashMap<>();
        optimistically(() -> {
            if (changes.stream().allMatch(each -> each.request().scope() == null)) {
                dialect.preferLookups(session);
            }
            meet(changes);
            Deque<Changes> parentsFirst = new ParentsFirst(
                            byName.keySet(), parent -> requireNonNull(tables.get(parent)).children().stream())
                    .order().stream()
                            .map(name -> requireNonNull(byName.get(name)))
                            .collect(Collectors.toCollection(ArrayDeque::new));
            Consumer<Deletes> delete = kind -> parentsFirst.descendingIterator().forEachRemaining(each -> {
                if (each.request().deletes() == kind) {
                    deleted.put(each.request().table().name(), table(each).delete(each.batches()));
                }
            });
            delete.accept(Deletes.HARD);
            parentsFirst.forEach(each ->
                    written.put(each.request().table().name(), table(each).write(each.batches())));
            delete.accept(Deletes.SOFT);
        });
        return byName.keySet().stream()
                .map(name -> new Applied(written.getOrDefault(name, 0L), deleted.getOrDefault(name, 0L)))
                .toList();
    }

    @Override
    public void commit(Checkpoint position) {
        optimistically(() -> {
            ledger.publish(session, position);
            session.commit();
        });
    }

    /** The stages go with the connection. */
    @Override
    public void close() {
        session.discard();
        session.close();
    }

    private void optimistically(Runnable work) {
        try {
            if (!session.inTransaction()) {
                session.begin();
                ledger.mark(session);
            }
            work.run();
        } catch (RefusedException refusal) {
            session.rollBack();
            // A stage may have gone with the transaction.
            tables.clear();
            throw new ShortcutFailedException(refusal.getMessage(), refusal);
        }
    }

    /** Reads the definitions of the tables that are new to it: over a slow link, on several sessions. */
    private void meet(List<Changes> changes) {
        List<LoadRequest> unknown = changes.stream()
                .map(Changes::request)
                .filter(request -> !tables.containsKey(request.table().name()))
                .toList();
        Sessions sessions = database.sessions();
        int lanes = unknown.size() >= LEAST_FOR_LANES && sessions.isDistant()
                ? Math.min(sessions.lanes(), unknown.size() / 2)
                : 1;
        Function<LoadRequest, ChangedTable> made = Futures.sideBySide(
                lanes,
                unknown,
                request -> lanes == 1 ? describe(request, session) : sessions.with(own -> describe(request, own)));
        unknown.forEach(request -> tables.put(request.table().name(), made.apply(request)));
    }

    private ChangedTable describe(LoadRequest request, Session asking) {
        return new ChangedTable(session, asking, database.tables(), dialect, DeletionColumn.addTo(request));
    }

    private ChangedTable table(Changes changes) {
        return requireNonNull(tables.get(changes.request().table().name()));
    }
}
