package dev.millrace.sql.target;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.Operation;
import dev.millrace.sdk.batch.Rows;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.TransientException;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.schema.Typing;
import dev.millrace.sdk.state.Mode;
import dev.millrace.sdk.state.Part;
import dev.millrace.sdk.structure.Caveat;
import dev.millrace.sdk.target.ExistingTable;
import dev.millrace.sdk.target.Load;
import dev.millrace.sdk.target.LoadRequest;
import dev.millrace.sdk.target.RepeatedKeys;
import dev.millrace.sdk.target.Writer;
import dev.millrace.sql.difference.Stage;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import dev.millrace.sql.state.Ledger;
import dev.millrace.sql.state.SqlStateStore;
import dev.millrace.sql.structure.Construction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One table's rows on their route into a database. */
final class SqlLoad implements Load {
    private static final List<Column> STAGE_COLUMNS = List.of(
            new Column(Stage.LOCATOR, DataType.of(Kind.INT64), Typing.DECLARED),
            new Column(Stage.KEEP, DataType.of(Kind.BOOLEAN), Typing.DECLARED));

    private final Database database;
    private final SqlStateStore state;
    private final LoadRequest request;
    private final Route route;
    private final Ledger ledger;
    private final Stage stage;
    private final Bulk bulk;
    private final Patches patches;
    private final @Nullable Construction construction;
    private final List<Part> resumed = new ArrayList<>();
    private final AtomicLong written = new AtomicLong();
    private final @Nullable Session directSession;

    /** Begins a load, or joins one that another process has begun on a route. */
    SqlLoad(Database database, SqlStateStore state, LoadRequest request, @Nullable Route joined) {
        this.database = database;
        this.state = state;
        this.request = request;
        ledger = state.ledger(request.claim());
        patches = new Patches(request);
        TableName name = request.table().name();
        stage = new Stage(
                new TableName(name.schema(), TableName.RESERVED_PREFIX + "stage_" + Long.toHexString(ledger.token())));
        construction = request.existing() == null
                ? new Construction(
                        database.tables().blueprint(request),
                        database.tables().definitions() == Definitions.TRANSACTIONAL)
                : null;
        try (Session session = database.sessions().open()) {
            route = joined != null
                    ? joined
                    : Route.of(
                            request,
                            database.tables().definitions(),
                            () -> database.tables().needsStage(session, request.table()));
            bulk = database.tables().bulk(session, route == Route.DIRECT ? name : stage.name(), columns(), request);
            if (joined != null) {
                directSession = null;
                return;
            }
            database.tables().prepare(session, request);
        }
        // A small new table is made, filled and published in one transaction, since commits are most of its cost.
        boolean atOnce = route == Route.RENAME
                && request.small()
                && !request.linked()
                && request.resumeKey() == null
                && !bulk.needsCommits()
                && database.tables().definitions() == Definitions.TRANSACTIONAL;
        if (!atOnce) {
            prepareStage();
        } else if (request.claim().epoch() > 1) {
            state.fenced(request.claim(), (unused, session) -> clear(session));
        }
        directSession = atOnce || route == Route.DIRECT ? beginDirect() : null;
    }

    @Override
    public int writers() {
        return directSession != null ? 1 : database.tables().traits().writers();
    }

    @Override
    public long readAhead() {
        return bulk.readAhead();
    }

    @Override
    public Writer writer() {
        return new SqlWriter(this, directSession == null ? database.sessions().open() : directSession, bulk);
    }

    @Override
    public Rows encode(Batch batch) {
        List<Vector> vectors = DeletionColumn.values(batch, request.table());
        if (route != Route.DIFFERENCE) {
            return bulk.encode(batch.withColumns(vectors));
        }
        Vector locators = new Vector(STAGE_COLUMNS.get(0).type(), batch.size(), 0);
        Vector keeps = new Vector(STAGE_COLUMNS.get(1).type(), batch.size(), 0);
        for (int row = 0; row < batch.size(); row++) {
            locators.addLong(batch.locator(row));
            if (batch.operation() == Operation.KEEP || batch.operation() == Operation.DELETE) {
                keeps.addLong(1);
            } else {
                keeps.addNull();
            }
        }
        vectors.addAll(List.of(locators, keeps));
        if (request.hasChanges()) {
            vectors.addAll(patches.values(batch));
        }
        return bulk.encode(batch.withColumns(vectors));
    }

    @Override
    public Optional<String> passThroughFormat() {
        // Of rows that share a key the last must win, and rows that pass through have no locators to show which it is.
        boolean ordersRows = !request.table().key().isEmpty() && request.repeatedKeys() != RepeatedKeys.IMPOSSIBLE;
        return request.careful() || (route == Route.DIFFERENCE && ordersRows)
                ? Optional.empty()
                : bulk.passThroughFormat();
    }

    @Override
    public boolean wantsRejectedKeys() {
        return route == Route.DIFFERENCE
                && request.mode() != Mode.APPEND
                && request.existing() != null
                && !request.table().key().isEmpty();
    }

    @Override
    public Optional<String> handover() {
        return writers() > 1 ? Optional.of(route.name()) : Optional.empty();
    }

    @Override
    public List<Part> resumed() {
        return resumed;
    }

    @Override
    public List<Caveat> caveats() {
        return construction == null ? List.of() : construction.caveats();
    }

    @Override
    public void abandon(boolean resumeLater) {
        if (directSession != null) {
            directSession.close();
        }
        if (!(resumeLater && isResumable())) {
            state.fenced(request.claim(), (unused, session) -> clear(session));
        }
    }

    LoadRequest request() {
        return request;
    }

    /** How its table is made, if it is new. */
    Construction construction() {
        return requireNonNull(construction);
    }

    /** Changes the hidden table's definition in a transaction of its own, which holds up no other of this load. */
    void define(Consumer<Session> work) {
        database.sessions().transact(session -> {
            ledger.mark(session);
            if (database.tables().definitions() != Definitions.TRANSACTIONAL) {
                ledger.fence(session);
            }
            work.accept(session);
            ledger.fence(session);
        });
    }

    Route route() {
        return route;
    }

    Ledger ledger() {
        return ledger;
    }

    Stage stage() {
        return stage;
    }

    Patches patches() {
        return patches;
    }

    /** Where a new table is made, until it gets its own name. */
    TableName hidden() {
        return route == Route.RENAME ? stage.name() : besideStage();
    }

    private TableName besideStage() {
        return new TableName(stage.name().schema(), stage.name().name() + "_table");
    }

    /** The open transaction that holds all the rows, if one does. */
    @Nullable
    Session directSession() {
        return directSession;
    }

    /** How many rows the database says that the writers wrote. */
    AtomicLong written() {
        return written;
    }

    boolean isResumable() {
        return route != Route.DIRECT && request.resumeKey() != null;
    }

    /** Checks that the table is still as the plan saw it, and keeps it so until the transaction ends. */
    void lockTarget(Session session) {
        TableName name = request.table().name();
        ExistingTable planned = request.existing();
        if (planned != null || database.tables().definitions() != Definitions.TRANSACTIONAL) {
            database.tables().lock(session, name);
        }
        ExistingTable found = database.tables().inspect(session, name).orElse(null);
        boolean same = planned == null ? found == null : (found != null && isUnchanged(planned, found));
        if (!same) {
            throw new TransientException("Something else changed " + name + " while it was being loaded.");
        }
    }

    private static boolean isUnchanged(ExistingTable planned, ExistingTable found) {
        return planned.identity().equals(found.identity())
                && planned.table().columns().equals(found.table().columns())
                && (found.empty() || !planned.empty());
    }

    private List<Column> columns() {
        List<Column> columns = new ArrayList<>(request.table().columns());
        if (route == Route.DIFFERENCE) {
            columns.addAll(STAGE_COLUMNS);
        }
        if (request.hasChanges()) {
            columns.addAll(patches.columns());
        }
        return columns;
    }

    private void clear(Session session) {
        dropWorkingTables(session);
        ledger.abandon(session);
    }

    private void dropWorkingTables(Session session) {
        database.tables().drop(session, stage.name());
        if (database.tables().definitions() == Definitions.RENAMED_LAST) {
            dropHidden(session);
        }
    }

    /** A run that dies between making a table and renaming it leaves it behind. */
    void dropHidden(Session session) {
        database.tables().drop(session, besideStage());
    }

    /** Where a definition commits by itself, a stop in the middle of it would leave a stage that no load knows of. */
    private void prepareStage() {
        try {
            state.fenced(request.claim(), (unused, session) -> prepareStage(session));
        } catch (MillraceException interrupted) {
            try {
                abandon(true);
            } catch (MillraceException unreachable) {
                interrupted.addSuppressed(unreachable);
            }
            throw interrupted;
        }
    }

    private void prepareStage(Session session) {
        String resumeKey = isResumable()
                ? route + " " + wantsRejectedKeys() + " " + request.resumeKey()
                : request.claim().run();
        if (isResumable() && database.tables().inspect(session, stage.name()).isPresent()) {
            resumed.addAll(ledger.parts(session, resumeKey));
        }
        if (!resumed.isEmpty()) {
            return;
        }
        dropWorkingTables(session);
        ledger.begin(session, resumeKey);
        if (route == Route.RENAME) {
            construction().create(session, stage.name());
        } else if (route == Route.DIFFERENCE) {
            createStage(session);
        }
    }

    private void createStage(Session session) {
        TableDialect tables = database.tables();
        ExistingTable existing = request.existing();
        Map<String, String> loose = new HashMap<>(
                existing == null
                        ? Map.of()
                        : tables.looseDeclarations(
                                session, existing, request.table().key()));
        loose.keySet().removeAll(request.widened());
        patches.declare(loose);
        String declarations = columns().stream()
                .map(column -> Sql.name(column.name()) + " "
                        + loose.getOrDefault(column.name(), tables.declare(column, request)))
                .collect(joining(", "));
        tables.createStage(session, stage.name(), declarations, isResumable());
    }

    private Session beginDirect() {
        Session session = database.sessions().open();
        try {
            session.begin();
            ledger.mark(session);
            if (route == Route.DIRECT) {
                lockTarget(session);
            } else {
                construction().create(session, stage.name());
            }
            return session;
        } catch (RuntimeException failure) {
            session.close();
            throw failure;
        }
    }
}
