package dev.millrace.sql.target;

import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.state.Checkpoint;
import dev.millrace.sdk.state.Mode;
import dev.millrace.sdk.target.LoadRequest;
import dev.millrace.sdk.target.OutOfStepException;
import dev.millrace.sdk.target.Outcome;
import dev.millrace.sdk.target.Publication;
import dev.millrace.sdk.target.Refusal;
import dev.millrace.sdk.target.RepeatedKeys;
import dev.millrace.sdk.target.Staged;
import dev.millrace.sql.difference.Complaints;
import dev.millrace.sql.difference.Reconciliation;
import dev.millrace.sql.difference.Stage;
import dev.millrace.sql.jdbc.RefusedException;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import dev.millrace.sql.state.SqlStateStore;
import dev.millrace.sql.structure.Construction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The one transaction in which linked loads become visible. */
final class SqlPublication implements Publication {
    private final Database database;
    private final TableDialect tables;
    private final SqlStateStore state;
    private final Session session;
    private final List<SqlLoad> loads = new ArrayList<>();
    private final List<Outcome> outcomes = new ArrayList<>();

    private SqlPublication(Database database, SqlStateStore state, Session session) {
        this.database = database;
        this.tables = database.tables();
        this.state = state;
        this.session = session;
    }

    static Publication of(Database database, SqlStateStore state, List<Staged> loads) {
        Session direct = load(loads.get(0)).directSession();
        SqlPublication publication = new SqlPublication(
                database, state, direct == null ? database.sessions().open() : direct);
        try {
            publication.apply(loads);
            return publication;
        } catch (RuntimeException failure) {
            publication.close();
            throw failure;
        }
    }

    @Override
    public List<Outcome> outcomes() {
        return outcomes;
    }

    @Override
    public void commit(List<Checkpoint> checkpoints) {
        checkpoints.stream()
                .skip(loads.size())
                .forEach(other -> state.ledger(other.claim()).mark(session));
        checkpoints.forEach(checkpoint -> state.ledger(checkpoint.claim()).publish(session, checkpoint));
        try {
            session.commit();
        } catch (RefusedException deferred) {
            throw new MillraceException(
                    "The target refused the commit, so nothing was published: " + deferred.getMessage()
                            + ". Sync tables that refer to one another in the same run.",
                    deferred);
        }
        if (tables.definitions() != Definitions.TRANSACTIONAL) {
            finishNewTables();
            Map<TableName, TableName> ownNames = new LinkedHashMap<>();
            loads.forEach(
                    load -> ownNames.put(place(load), load.request().table().name()));
            ownNames.entrySet().removeIf(names -> names.getKey().equals(names.getValue()));
            tables.reveal(session, ownNames);
            dropStages();
        }
    }

    @Override
    public void close() {
        session.close();
    }

    private void apply(List<Staged> all) {
        all.forEach(staged -> loads.add(load(staged)));
        if (!session.inTransaction()) {
            session.begin();
        }
        if (loads.get(0).route() != Route.DIRECT) {
            shapeAll();
        }
        Reconciliation reconciler = database.reconciler().apply(session);
        for (Staged staged : all) {
            SqlLoad load = load(staged);
            if (load.route() == Route.DIFFERENCE) {
                requireIntact(load, staged.rows());
                load.patches().complete(session, load.stage());
                requireWitnessed(load);
                reconciler.add(load.request(), place(load), load.stage(), staged);
            }
        }
        Map<TableName, Reconciliation.Result> results = reconciler.apply();
        if (tables.definitions() == Definitions.TRANSACTIONAL) {
            dropStages();
            finishNewTables();
        }
        for (Staged staged : all) {
            SqlLoad load = load(staged);
            long written = load.route() == Route.DIRECT ? load.written().get() : staged.rows();
            outcomes.add(finish(
                    load,
                    results.getOrDefault(
                            load.request().table().name(),
                            new Reconciliation.Result(
                                    written, staged.rows() - written, 0, 0, false, List.of(), Set.of()))));
        }
    }

    /** Definitions that commit by themselves go first. They can be repeated, and harm nothing if no rows follow. */
    private void shapeAll() {
        if (tables.definitions() == Definitions.TRANSACTIONAL) {
            loads.forEach(this::shape);
            return;
        }
        loads.forEach(load -> load.ledger().guard(session));
        loads.forEach(this::shape);
        session.commit();
        session.begin();
    }

    /** Where a load's table is until the commit. */
    private TableName place(SqlLoad load) {
        return load.request().existing() == null && tables.definitions() == Definitions.RENAMED_LAST
                ? load.hidden()
                : load.request().table().name();
    }

    private void dropStages() {
        loads.stream()
                .filter(load -> load.route() == Route.DIFFERENCE)
                .forEach(load -> tables.drop(session, load.stage().name()));
    }

    /** Creates the table, or gives it the columns that the load needs. */
    private void shape(SqlLoad load) {
        LoadRequest request = load.request();
        // A table that was made in this transaction finds out whether its name is free by taking it.
        if (load.directSession() == null) {
            load.ledger().mark(session);
            load.lockTarget(session);
        }
        if (load.route() == Route.DIFFERENCE) {
            tables.finishStage(session, load.stage().name(), request);
        }
        if (request.existing() == null) {
            create(load);
            return;
        }
        for (Column column : request.table().columns()) {
            tables.alteration(session, column, request).forEach(session::execute);
        }
        for (String column : request.relaxed()) {
            session.execute(tables.relaxation(session, request.table().name(), column));
        }
    }

    private void create(SqlLoad load) {
        TableName made = tables.definitions() == Definitions.CREATED_FIRST ? place(load) : load.hidden();
        if (load.route() == Route.DIFFERENCE) {
            if (tables.definitions() == Definitions.RENAMED_LAST) {
                load.dropHidden(session);
            }
            load.construction().create(session, made);
        }
        if (tables.definitions() == Definitions.TRANSACTIONAL) {
            load.construction().takeName(session, made);
        }
    }

    /**
     * Gives new tables the rest of their structure, after all rows and before they can be seen: in the transaction, or else
     * between its commit and their renaming.
     */
    private void finishNewTables() {
        Map<TableName, TableName> places = new HashMap<>();
        loads.forEach(load -> places.put(load.request().table().name(), place(load)));
        UnaryOperator<TableName> placeOf = name -> places.getOrDefault(name, name);
        List<SqlLoad> made =
                loads.stream().filter(load -> load.request().existing() == null).toList();
        made.forEach(load -> load.construction().finish(session, place(load)));
        for (SqlLoad load : made) {
            Construction construction = load.construction();
            construction
                    .link(session, parent -> true, placeOf)
                    .forEach(key -> construction.validate(session, key, placeOf));
        }
    }

    /** An unlogged stage comes back empty from a crash of the server, and would pass for an empty source. */
    private void requireIntact(SqlLoad load, long rows) {
        // Deletes and kept keys may be all that a stage has.
        if (load.stage().count(session) != rows
                || (load.written().get() > 0 && !session.any(load.stage().sql()))) {
            throw Complaints.stageLost(load.request().table().name());
        }
    }

    private void requireWitnessed(SqlLoad load) {
        LoadRequest request = load.request();
        String witness = request.witness();
        if (witness == null) {
            return;
        }
        String same = Stream.concat(request.table().key().stream(), Stream.of(witness))
                .distinct()
                .map(Sql::name)
                .map(name -> "s." + name + " = t." + name)
                .collect(joining(" AND "));
        if (session.any(load.stage().sql() + " s WHERE s." + Sql.name(Stage.KEEP) + " IS NOT NULL AND s."
                + Sql.name(Stage.LOCATOR) + " <> -1 AND s." + Sql.name(witness)
                + " IS NOT NULL AND NOT EXISTS (SELECT 1 FROM " + Sql.name(place(load))
                + " t WHERE " + same + Stage.andIsLive("t", request) + ")"
                + andIsLatest(request, load.stage(), witness))) {
            throw new OutOfStepException(
                    request.table().name(), "it lacks rows that the source has, or has them with another " + witness);
        }
    }

    /** Where the source can have several versions of a row, the target has only the last. */
    private static String andIsLatest(LoadRequest request, Stage stage, String witness) {
        List<String> key = request.table().key();
        return request.repeatedKeys() == RepeatedKeys.IMPOSSIBLE
                ? ""
                : " AND NOT EXISTS (SELECT 1 FROM " + stage.sql() + " o WHERE "
                        + key.stream()
                                .map(Sql::name)
                                .map(name -> "o." + name + " = s." + name)
                                .collect(joining(" AND "))
                        + " AND (o." + Sql.name(Stage.KEEP) + " IS NULL OR o." + Sql.name(witness) + " > s."
                        + Sql.name(witness) + "))";
    }

    private Outcome finish(SqlLoad load, Reconciliation.Result result) {
        Table table = load.request().table();
        if (result.swallowed() > 0) {
            String what = "A trigger or rule of " + table.name() + " dropped or diverted " + result.swallowed()
                    + " of its rows";
            if (load.request().mode() != Mode.APPEND) {
                throw new MillraceException(
                        what
                                + ", so it cannot be kept in step, and nothing was published. Use --mode append, or remove the trigger.");
            }
            database.context().notice(what + ". They count as skipped.");
        }

        if (load.request().existing() != null && result.written() > 0) {
            tables.counters(session, table)
                    .forEach(counter -> session.execute(counter.raise().apply(counter.highestIn(table))));
        }
        String identity = tables.identity(session, place(load));
        return new Outcome(
                result.written(),
                result.deleted(),
                result.rowsBefore(),
                result.deletesHeld(),
                result.refusals().stream()
                        .map(row -> new Refusal(
                                row.locator(),
                                row.values().subList(0, DeletionColumn.loadedColumns(table)),
                                row.reason()))
                        .toList(),
                identity,
                result.olderRows());
    }

    private static SqlLoad load(Staged staged) {
        return (SqlLoad) staged.load();
    }
}
