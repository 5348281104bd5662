package dev.millrace.sql.target;

import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.state.Checkpoint;
import dev.millrace.sdk.target.ExistingTable;
import dev.millrace.sdk.target.LoadRequest;
import dev.millrace.sdk.target.Outcome;
import dev.millrace.sdk.target.Publication;
import dev.millrace.sdk.target.ShortcutFailedException;
import dev.millrace.sdk.target.Staged;
import dev.millrace.sql.difference.Difference;
import dev.millrace.sql.difference.Reconciler;
import dev.millrace.sql.jdbc.RefusedException;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import dev.millrace.sql.state.SqlStateStore;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The one transaction in which linked loads become visible. */
final class SqlPublication implements Publication {
    private final Database database;
    private final TableDialect tables;
    private final SqlStateStore state;
    private final Session session;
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
        checkpoints.forEach(checkpoint -> state.ledger(checkpoint.claim()).publish(session, checkpoint));
        session.commit();
    }

    @Override
    public void close() {
        session.close();
    }

    private void apply(List<Staged> loads) {
        if (!session.inTransaction()) {
            session.begin();
        }
        for (Staged staged : loads) {
            if (load(staged).route() != Route.DIRECT) {
                shape(load(staged));
            }
        }
        Map<Staged, Difference> differences = new LinkedHashMap<>();
        for (Staged staged : loads) {
            if (load(staged).route() == Route.DIFFERENCE) {
                differences.put(staged, compare(staged));
            }
        }
        new Reconciler(session, database.differences(), List.copyOf(differences.values())).apply();
        loads.forEach(staged -> outcomes.add(finish(staged, differences.get(staged))));
    }

    /** Creates the table, or gives it the columns that the load needs. */
    private void shape(SqlLoad load) {
        LoadRequest request = load.request();
        TableName name = request.table().name();
        load.ledger().mark(session);
        load.lockTarget(session);
        ExistingTable existing = request.existing();
        if (existing == null) {
            create(load);
            return;
        }
        for (Column column : request.table().columns()) {
            if (existing.table().column(column.name()).isEmpty()) {
                session.execute("ALTER TABLE " + Sql.name(name) + " ADD COLUMN " + Sql.name(column.name()) + " "
                        + tables.declare(column));
            } else if (request.widened().contains(column.name())) {
                tables.widen(session, name, column);
            }
        }
    }

    private void create(SqlLoad load) {
        TableName made = load.stage().name();
        if (load.route() == Route.DIFFERENCE) {
            made = new TableName(made.schema(), made.name() + "_table");
            tables.create(session, made, load.request());
        }
        try {
            tables.complete(session, made, load.request());
        } catch (RefusedException refusal) {
            throw new ShortcutFailedException("The key could not be built: " + refusal.getMessage(), refusal);
        }
    }

    private Difference compare(Staged staged) {
        SqlLoad load = load(staged);
        // An unlogged stage comes back empty from a crash of the server, and would pass for an empty source.
        if (load.stage().count(session) != staged.rows()) {
            throw new MillraceException("The staged rows of "
                    + load.request().table().name() + " were lost or changed, so nothing was published. Run again.");
        }
        return new Difference(
                session,
                database.differences(),
                tables.traits().system(),
                load.request(),
                load.stage(),
                staged.mayDelete(),
                database.context()::notice);
    }

    private Outcome finish(Staged staged, @Nullable Difference difference) {
        SqlLoad load = load(staged);
        Table table = load.request().table();
        String identity = tables.inspect(session, table.name()).orElseThrow().identity();
        Outcome outcome;
        if (difference == null) {
            outcome = new Outcome(
                    load.route() == Route.DIRECT ? load.written().get() : staged.rows(),
                    0,
                    0,
                    false,
                    List.of(),
                    identity);
        } else {
            outcome = difference.finish(identity);
            session.execute("DROP TABLE " + load.stage().sql());
        }
        if (load.request().existing() != null && outcome.written() > 0) {
            tables.written(session, table);
        }
        return outcome;
    }

    private static SqlLoad load(Staged staged) {
        return (SqlLoad) staged.load();
    }
}
