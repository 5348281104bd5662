package dev.millrace.sql.generic;

import static java.util.Objects.requireNonNull;

import dev.millrace.sdk.connector.Context;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.state.Mode;
import dev.millrace.sdk.target.ExistingTable;
import dev.millrace.sdk.target.Fit;
import dev.millrace.sdk.target.LoadRequest;
import dev.millrace.sdk.target.StructureRules;
import dev.millrace.sdk.target.Target;
import dev.millrace.sql.generic.catalog.Features;
import dev.millrace.sql.generic.catalog.Metadata;
import dev.millrace.sql.generic.catalog.TypeNames;
import dev.millrace.sql.generic.load.Repeats;
import dev.millrace.sql.generic.load.StageBulk;
import dev.millrace.sql.generic.load.StageColumns;
import dev.millrace.sql.generic.value.SqlColumn;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sessions;
import dev.millrace.sql.jdbc.Sql;
import dev.millrace.sql.structure.Blueprint;
import dev.millrace.sql.target.Bulk;
import dev.millrace.sql.target.Definitions;
import dev.millrace.sql.target.Findings;
import dev.millrace.sql.target.TableDialect;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Describes, makes and changes tables with the statements that nearly every database has. */
record GenericTables(Sessions sessions, Features features, TypeNames types, Context context) implements TableDialect {
    private static final String UNMARKED = "unmarked";

    /** One writer, since a database that locks whole tables would make a second wait for the state that both record. */
    @Override
    public Target.Traits traits() {
        return new Target.Traits(
                features.system(), EnumSet.allOf(Mode.class), 1, features.schema(), false, features.maxNameLength());
    }

    @Override
    public Definitions definitions() {
        return Definitions.CREATED_FIRST;
    }

    /** A table that was made without quotes has its name in one case, and is found by any. */
    @Override
    public Optional<ExistingTable> inspect(Session session, TableName table) {
        Metadata metadata = new Metadata(session, features);
        return Stream.of(
                        table.name(),
                        table.name().toUpperCase(Locale.ROOT),
                        table.name().toLowerCase(Locale.ROOT))
                .distinct()
                .flatMap(name -> metadata.find(new TableName(table.schema(), name)).stream())
                .findFirst()
                .map(found -> {
                    if (!found.isTable()) {
                        throw TableDialect.notATable(found.name());
                    }
                    String sql = Sql.name(found.name());
                    String key = metadata.key(found.name()).name();
                    return new ExistingTable(
                            metadata.describe(found.name(), SqlColumn.allOf(session, sql)),
                            !session.any(sql),
                            key.isEmpty() ? UNMARKED : key);
                });
    }

    @Override
    public void prepare(Session session, LoadRequest request) {
        obstacle(request).ifPresent(problem -> {
            throw new UsageException(problem);
        });
        for (String statement : preparation(session, request)) {
            GenericState.ensure(() -> preparation(session, request).isEmpty(), () -> session.execute(statement));
        }
    }

    @Override
    public List<String> preparation(Session session, LoadRequest request) {
        String schema = request.table().name().schema();
        return schema.equals(features.schema()) || new Metadata(session, features).hasSchema(schema)
                ? List.of()
                : List.of("CREATE SCHEMA " + Sql.name(schema));
    }

    @Override
    public void check(Sessions pool, List<LoadRequest> requests, Findings findings) {
        requests.forEach(request -> obstacle(request).ifPresent(findings.problems()::add));
    }

    private static Optional<String> obstacle(LoadRequest request) {
        return request.mode() == Mode.MIRROR
                        && request.scope() != null
                        && request.table().key().isEmpty()
                ? Optional.of(
                        "A mirror with --where needs a key in this target, and "
                                + request.table().name()
                                + " has none. Name its columns with --key, or use --query to make the whole table equal to a result.")
                : Optional.empty();
    }

    @Override
    public List<String> demandedColumns(Session session, TableName table) {
        return columns(
                session,
                table,
                column -> !column.nullable()
                        && !column.generated()
                        && !column.numbersItself()
                        && column.fallback().isEmpty());
    }

    /** Many databases want the names of indexes and constraints to differ across a schema, and none minds if they do. */
    @Override
    public StructureRules structureRules(Sessions pool) {
        return new StructureRules(
                EnumSet.allOf(StructureRules.Named.class),
                pool.with(session -> new Metadata(session, features).namesIn(features.schema())),
                true);
    }

    @Override
    public String declare(Column column, LoadRequest request) {
        return types.declare(column.type(), request.table().key().contains(column.name()))
                .sql();
    }

    @Override
    public Fit fit(Session session, TableName table, Column existing, Column offered) {
        if (existing.type().holds(offered.type())) {
            return Fit.BY_TYPE;
        }
        boolean keyed = new Metadata(session, features).key(table).columns().contains(existing.name());
        return types.declare(offered.type(), keyed).stored().equals(existing.type()) ? Fit.MADE_FOR_IT : Fit.BY_TYPE;
    }

    @Override
    public Map<String, String> looseDeclarations(Session session, ExistingTable table, List<String> key) {
        return SqlColumn.allOf(session, Sql.name(table.table().name())).stream()
                .collect(Collectors.toMap(SqlColumn::name, types::spell));
    }

    /** Only a stage has the places by which rows are read back. */
    @Override
    public boolean needsStage(Session session, Table table) {
        return true;
    }

    @Override
    public void createStage(Session session, TableName name, String columns, boolean durable) {
        session.execute(
                "CREATE TABLE " + Sql.name(name) + " (" + columns + ", " + StageColumns.declare(types, name) + ")");
    }

    @Override
    public void finishStage(Session session, TableName stage, LoadRequest request) {
        ExistingTable existing = request.existing();
        boolean searched = (existing != null && !existing.empty()) || Repeats.arePossible(request);
        String index = stage.name() + "_key";
        if (searched && !request.table().key().isEmpty() && !new Metadata(session, features).hasIndex(stage, index)) {
            session.execute("CREATE INDEX " + Sql.name(index) + " ON " + Sql.name(stage) + " ("
                    + Sql.names(request.table().key()) + ")");
        }
    }

    @Override
    public void drop(Session session, TableName table) {
        if (new Metadata(session, features).find(table).isPresent()) {
            session.execute("DROP TABLE " + Sql.name(table));
        }
    }

    @Override
    public Blueprint blueprint(LoadRequest request) {
        return new GenericBlueprint(request, sessions, types);
    }

    /** Without the word COLUMN, which the standard leaves optional and some databases refuse. */
    @Override
    public String addition(Column column, LoadRequest request) {
        return "ALTER TABLE " + Sql.name(request.table().name()) + " ADD " + Sql.name(column.name()) + " "
                + declare(column, request);
    }

    @Override
    public void lock(Session session, TableName table) {
        // No statement for it is portable, and a definition would free it. The reconciler keeps out other flows.
    }

    /** The database converts the old values, so only changes that no database can get wrong are left to it. */
    @Override
    public List<String> widening(Session session, Column column, LoadRequest request) {
        Table table = requireNonNull(request.existing()).table();
        DataType from = table.column(column.name()).orElseThrow().type();
        TypeNames.Declaration to =
                types.declare(column.type(), request.table().key().contains(column.name()));
        boolean exact = to.stored().holds(from)
                && (from.kind().isInteger()
                        || (from.kind() == to.stored().kind() && !from.kind().isFloating()));
        String statement = "ALTER TABLE " + Sql.name(table.name()) + " ALTER COLUMN " + Sql.name(column.name())
                + " SET DATA TYPE " + to.sql();
        if (!exact) {
            throw new MillraceException(
                    "Column " + column.name() + " of " + table.name() + " must widen to " + to.sql()
                            + ", which Millrace cannot do exactly in this database. Change it by hand, or use --schema-changes ignore to reject the values that do not fit.");
        }
        return List.of(statement);
    }

    /** Moving a counter is a definition, which could commit the rows ahead of their state. */
    @Override
    public List<Counter> counters(Session session, Table table) {
        columns(session, table.name(), Metadata.Details::numbersItself).stream()
                .filter(table.columnNames()::contains)
                .forEach(
                        column -> context.notice(
                                "Column " + column + " of " + table.name()
                                        + " numbers itself, and its counter was not moved. Check it before the application inserts rows."));
        return List.of();
    }

    private List<String> columns(Session session, TableName table, Predicate<Metadata.Details> wanted) {
        return new Metadata(session, features)
                .details(table).entrySet().stream()
                        .filter(column -> wanted.test(column.getValue()))
                        .map(Map.Entry::getKey)
                        .toList();
    }

    @Override
    public Bulk bulk(Session session, TableName into, List<Column> columns, LoadRequest request) {
        return new StageBulk(features, into, request);
    }
}
