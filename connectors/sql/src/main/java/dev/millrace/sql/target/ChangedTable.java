package dev.millrace.sql.target;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.Operation;
import dev.millrace.sdk.internal.Digests;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.state.Deletes;
import dev.millrace.sdk.state.Mode;
import dev.millrace.sdk.target.ExistingTable;
import dev.millrace.sdk.target.LoadRequest;
import dev.millrace.sql.difference.DifferenceDialect;
import dev.millrace.sql.difference.InPlace;
import dev.millrace.sql.difference.Stage;
import dev.millrace.sql.jdbc.RefusedException;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One table of a {@link SqlChangeWriter}: how its changes reach its stage, or the table itself. */
final class ChangedTable {
    private final Session session;
    private final List<TableDialect.Counter> counters;
    private final Map<String, Long> highest = new HashMap<>();
    private final Table table;
    private final InPlace statements;
    private final Bulk rows;
    private final @Nullable Bulk keys;
    private final @Nullable Bulk direct;

    /** The statement that makes the stage, until that is first needed. */
    private @Nullable String staging;

    /** Only reads the catalogue, through {@code asking}, so that many can be made side by side. */
    ChangedTable(Session session, Session asking, TableDialect tables, DifferenceDialect dialect, LoadRequest request) {
        this.session = session;

        table = request.table();
        ExistingTable existing = requireNonNull(request.existing());
        if (Findings.alters(request) || !Set.copyOf(existing.table().key()).equals(Set.copyOf(table.key()))) {
            throw new RefusedException("the table must be altered, or does not enforce the key");
        }
        Stage stage = new Stage(TableName.of(
                TableName.RESERVED_PREFIX + "changes_" + Long.toHexString(Digests.numberFor(Sql.name(table.name())))));
        Map<String, String> loose = tables.looseDeclarations(asking, existing, table.key());
        staging = table.columnNames().stream()
                .map(name -> Sql.name(name) + " " + loose.get(name))
                .collect(joining(", ", "CREATE TEMPORARY TABLE IF NOT EXISTS " + stage.sql() + " (", ")"));
        counters = tables.counters(asking, table);
        statements = new InPlace(session, dialect, request, stage, dialect.relation(asking, table.name()));
        rows = tables.bulk(asking, stage.name(), table.columns(), request);
        keys = table.key().isEmpty()
                ? null
                : tables.bulk(
                        asking,
                        stage.name(),
                        table.key().stream()
                                .map(name -> table.column(name).orElseThrow())
                                .toList(),
                        request);
        // Where deleted rows stay, a key that is new to the source may well be taken.
        boolean keepsRows = request.mode() == Mode.MERGE || request.deletes() == Deletes.SOFT;
        direct = keepsRows || tables.needsStage(asking, table)
                ? null
                : tables.bulk(asking, table.name(), table.columns(), request);
        if (keys == null && direct == null) {
            throw new RefusedException("the table has no key to stage its rows by");
        }
    }

    List<TableName> children() {
        return statements.children();
    }

    long delete(List<Batch> batches) {
        List<Batch> deletes = batches.stream()
                .filter(batch -> batch.operation() == Operation.DELETE)
                .toList();
        return deletes.isEmpty() ? 0 : statements.delete(stage(requireNonNull(keys), deletes));
    }

    long write(List<Batch> batches) {
        List<Batch> inserts = new ArrayList<>();
        Map<Set<Integer>, List<Batch>> updates = new LinkedHashMap<>();
        for (Batch batch : batches.stream()
                .filter(each -> each.operation() != Operation.DELETE)
                .toList()) {
            if (batch.width() > DeletionColumn.loadedColumns(table)) {
                throw new RefusedException("a row has moved without all its values");
            }
            (batch.operation() == Operation.INSERT && direct != null
                            ? inserts
                            : updates.computeIfAbsent(batch.unchanged(), kind -> new ArrayList<>()))
                    .add(batch.withColumns(DeletionColumn.values(batch, table)));
        }
        long written = inserts.isEmpty() ? 0 : send(requireNonNull(direct), inserts);
        for (Map.Entry<Set<Integer>, List<Batch>> update : updates.entrySet()) {
            written += statements.write(stage(rows, update.getValue()), update.getKey());
        }
        if (written > 0) {
            counters.forEach(counter -> raise(counter, batches));
        }
        return written;
    }

    /** By the changes' own values where it can, since asking the table may mean reading all of it. */
    private void raise(TableDialect.Counter counter, List<Batch> batches) {
        int index = table.columnNames().indexOf(counter.column());
        if (index < 0) {
            return;
        }
        if (!table.columns().get(index).type().kind().isInteger()) {
            session.execute(counter.raise().apply(counter.highestIn(table)));
            return;
        }
        long before = highest.getOrDefault(counter.column(), 0L);
        long top = batches.stream()
                .filter(batch -> batch.operation() != Operation.DELETE)
                .flatMapToLong(batch -> IntStream.range(0, batch.size()).mapToLong(batch.column(index)::getLong))
                .max()
                .orElse(before);
        if (top > before) {
            session.execute(counter.raise().apply(Long.toString(top)));
            highest.put(counter.column(), top);
        }
    }

    private long stage(Bulk bulk, List<Batch> batches) {
        if (staging != null) {
            session.execute(staging);
            staging = null;
        }
        return send(bulk, batches);
    }

    private long send(Bulk bulk, List<Batch> batches) {
        try (Bulk.Channel channel = bulk.open(session)) {
            batches.forEach(batch -> channel.send(bulk.encode(batch), false));
            long sent = channel.finish();
            if (sent != batches.stream().mapToLong(Batch::size).sum()) {
                throw new RefusedException("a trigger has dropped rows");
            }
            return sent;
        }
    }
}
