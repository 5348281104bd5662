package dev.millrace.sql.postgres;

import dev.millrace.sdk.connector.Context;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.TransientException;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.NativeType;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.state.Mode;
import dev.millrace.sdk.target.ExistingTable;
import dev.millrace.sdk.target.LoadRequest;
import dev.millrace.sdk.target.StructureRules;
import dev.millrace.sdk.target.Target;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sessions;
import dev.millrace.sql.jdbc.Sql;
import dev.millrace.sql.postgres.catalog.CatalogTable;
import dev.millrace.sql.postgres.catalog.PostgresTypes;
import dev.millrace.sql.postgres.copy.CopyBulk;
import dev.millrace.sql.structure.Blueprint;
import dev.millrace.sql.target.Bulk;
import dev.millrace.sql.target.Findings;
import dev.millrace.sql.target.TableDialect;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Describes, makes and changes tables in PostgreSQL. */
final class PostgresTables implements TableDialect {
    private final Context context;
    private final Target.Traits traits;
    private final boolean unicode;
    private final PostgresTypes types = new PostgresTypes();
    private final Set<String> prepared = new HashSet<>();

    /** A statement that readies the database for a load, and what to do if it is refused, unless the load then fails. */
    private record Step(String sql, @Nullable Consumer<String> whenRefused) {}

    PostgresTables(Session session, Context context) {
        this.context = context;
        List<String> facts = session.strings(
                "VALUES (coalesce(current_schema(), 'public')::text), (current_setting('server_encoding'))");
        String schema = facts.get(0);
        unicode = facts.get(1).equals("UTF8");
        traits = new Target.Traits(
                PostgresTypes.SYSTEM,
                EnumSet.allOf(Mode.class),
                Integer.MAX_VALUE,
                schema,
                true,
                PostgresTypes.MAX_NAME_BYTES);
    }

    @Override
    public Target.Traits traits() {
        return traits;
    }

    @Override
    public Optional<ExistingTable> inspect(Session session, TableName table) {
        return CatalogTable.find(session, table).map(found -> {
            if (!found.isTable()) {
                throw TableDialect.notATable(table);
            }
            Table shape = found.describe(session, found.columns(session, types));
            return new ExistingTable(shape, !session.any(found.ownRows()), Long.toString(found.oid()));
        });
    }

    @Override
    public String identity(Session session, TableName table) {
        return Long.toString(CatalogTable.find(session, table).orElseThrow().oid());
    }

    @Override
    public synchronized void prepare(Session session, LoadRequest request) {
        for (String column : request.table().columnNames()) {
            if (PostgresTypes.SYSTEM_COLUMNS.contains(column)) {
                throw new UsageException(PostgresTypes.taken(request.table().name(), column));
            }
        }
        for (Step step : steps(session, request)) {
            try {
                session.execute(step.sql());
            } catch (MillraceException failure) {
                if (failure instanceof TransientException || step.whenRefused() == null) {
                    throw failure;
                }
                step.whenRefused().accept(String.valueOf(failure.getMessage()));
            }
        }
    }

    @Override
    public synchronized List<String> preparation(Session session, LoadRequest request) {
        return steps(session, request).stream().map(Step::sql).toList();
    }

    @Override
    public void check(Sessions sessions, List<LoadRequest> requests, Findings findings) {
        try (Session session = sessions.open()) {
            new PostgresReadiness(session, findings).check(requests);
        }
    }

    @Override
    public List<String> demandedColumns(Session session, TableName table) {
        return session.strings("""
                SELECT attname FROM pg_attribute JOIN pg_type t ON t.oid = atttypid WHERE attrelid = ?::regclass AND attnum > 0
                  AND attnotnull AND NOT atthasdef AND attidentity = '' AND typdefault IS NULL ORDER BY attnum""", Sql.name(table));
    }

    @Override
    public StructureRules structureRules(Sessions sessions) {
        List<TableName> taken =
                sessions.with(session -> session.query("""
                SELECT nspname, relname FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
                WHERE nspname <> 'information_schema' AND NOT starts_with(nspname, 'pg_')""", row -> new TableName(row.getString(1), row.getString(2))));
        return new StructureRules(Set.of(StructureRules.Named.INDEX), Set.copyOf(taken), false);
    }

    @Override
    public String declare(Column column, LoadRequest request) {
        return PostgresTypes.declare(column);
    }

    @Override
    public Map<String, String> looseDeclarations(Session session, ExistingTable table, List<String> key) {
        return CatalogTable.find(session, table.table().name()).orElseThrow().columns(session, types).stream()
                .collect(Collectors.toMap(
                        each -> each.column().name(),
                        each -> PostgresTypes.isRounding(each.column())
                                ? PostgresTypes.declareExact(each.column())
                                : each.looseDeclaration()));
    }

    @Override
    public boolean needsStage(Session session, Table table) {
        return table.columns().stream().anyMatch(PostgresTypes::isRounding);
    }

    @Override
    public void createStage(Session session, TableName name, String columns, boolean durable) {
        // A publication of all tables would forbid deleting from a stage that has no replica identity.
        session.execute("CREATE " + (durable ? "" : "UNLOGGED ") + "TABLE " + Sql.name(name) + " (" + columns
                + "); ALTER TABLE " + Sql.name(name) + " REPLICA IDENTITY FULL");
    }

    @Override
    public Blueprint blueprint(LoadRequest request) {
        return new PostgresBlueprint(request);
    }

    @Override
    public void lock(Session session, TableName table) {
        // The stronger lock needs more than the right to insert, which is all that an append should need.
        boolean mayChange =
                session.number("SELECT has_table_privilege(?, 'UPDATE, DELETE, TRUNCATE')::int", Sql.name(table)) == 1;
        session.execute("LOCK TABLE " + Sql.name(table) + " IN " + (mayChange ? "SHARE " : "") + "ROW EXCLUSIVE MODE;"
                + " SET CONSTRAINTS ALL IMMEDIATE; " + raise("work_mem", 64));
    }

    @Override
    public List<String> widening(Session session, Column column, LoadRequest request) {
        TableName table = request.table().name();
        String name = Sql.name(column.name());
        // By way of text, because a direct cast from a float to a decimal drops digits.
        return List.of("ALTER TABLE " + Sql.name(table) + " ALTER COLUMN " + name + " TYPE "
                + PostgresTypes.declare(column) + " USING " + name + "::text::" + PostgresTypes.declare(column));
    }

    /** Serial and identity columns, which must be past the loaded values so that the application's next insert works. */
    @Override
    public List<Counter> counters(Session session, Table table) {
        return session.query(
                """
                SELECT attname, seqrelid FROM pg_attribute, pg_sequence
                WHERE attrelid = ?::regclass AND attnum > 0 AND NOT attisdropped AND seqincrement > 0
                  AND atttypid IN (20, 21, 23, 1700) AND has_sequence_privilege(seqrelid, 'UPDATE')
                  AND seqrelid = (SELECT pg_get_serial_sequence(attrelid::regclass::text, attname)::regclass)""",
                row -> {
                    long sequence = row.getLong(2);
                    return new Counter(
                            row.getString(1),
                            top -> "SELECT setval(seqrelid, least(top, seqmax)::bigint) FROM pg_sequence, (SELECT "
                                    + top + " AS top) loaded WHERE seqrelid = " + sequence
                                    + " AND top >= coalesce(pg_sequence_last_value(seqrelid), seqstart)");
                },
                Sql.name(table.name()));
    }

    @Override
    public Bulk bulk(Session session, TableName into, List<Column> columns, LoadRequest request) {
        boolean hasRules = into.equals(request.table().name()) && session.number("""
                SELECT count(*) FROM pg_class c WHERE oid = ?::regclass AND (relkind <> 'r' OR relchecks > 0 OR relhastriggers
                  OR relispartition OR EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND NOT indisprimary))""", Sql.name(into)) > 0;
        return new CopyBulk(into, columns, request.table().columns(), request.careful() || !unicode || hasRules);
    }

    /** The hidden tables of an unfinished run may have foreign keys to one another, which go too. */
    @Override
    public void drop(Session session, TableName table) {
        session.execute("DROP TABLE IF EXISTS " + Sql.name(table) + " CASCADE");
    }

    static void ensureSchema(Session session, String schema) {
        schemaCreation(session, schema).ifPresent(session::execute);
    }

    /** Looks first, since even IF NOT EXISTS needs the right to create schemas. */
    private static Optional<String> schemaCreation(Session session, String schema) {
        return session.strings("SELECT nspname FROM pg_namespace WHERE nspname = ?", schema)
                        .isEmpty()
                ? Optional.of("CREATE SCHEMA IF NOT EXISTS " + Sql.name(schema))
                : Optional.empty();
    }

    /** What makes the schema and the types that a load needs and no earlier one did. */
    private List<Step> steps(Session session, LoadRequest request) {
        List<Step> steps = new ArrayList<>();
        addSchema(session, request.table().name().schema(), steps);
        ExistingTable existing = request.existing();
        for (Column column : request.table().columns()) {
            boolean ours = request.created()
                    || (existing != null
                            && existing.table().column(column.name()).isEmpty());
            if (ours && column.nativeType() != null) {
                column.nativeType().definitions().stream()
                        .filter(definition -> prepared.add("type " + definition.name()))
                        .forEach(definition -> addType(session, definition, steps));
            }
        }
        return steps;
    }

    private void addSchema(Session session, String schema, List<Step> steps) {
        if (prepared.add("schema " + schema)) {
            schemaCreation(session, schema).ifPresent(statement -> steps.add(new Step(statement, null)));
        }
    }

    private void addType(Session session, NativeType.Definition type, List<Step> steps) {
        if (session.number("SELECT (to_regtype(?) IS NOT NULL)::int", type.name()) == 1) {
            // A label that cannot be added costs only the rows that use it, and their rejects say so.
            type.updates().forEach(statement -> steps.add(new Step(statement, why -> {})));
            return;
        }
        addSchema(
                session,
                session.strings("SELECT (parse_ident(?))[1]", type.name()).get(0),
                steps);
        type.statements().forEach(statement -> steps.add(new Step(statement, null)));
        type.extras()
                .forEach(statement -> steps.add(new Step(
                        statement,
                        why -> context.notice("Type " + type.name() + " lacks a check or default: " + why))));
    }

    /** A statement that raises a memory setting for the current transaction, unless it is higher already. */
    static String raise(String setting, int megabytes) {
        String name = Sql.literal(setting);
        return "SELECT set_config(" + name + ", greatest(pg_size_bytes(current_setting(" + name + ")) / 1024, "
                + megabytes * 1024 + ")::text, true)";
    }
}
