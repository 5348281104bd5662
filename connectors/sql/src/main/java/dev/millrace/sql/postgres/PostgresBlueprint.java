package dev.millrace.sql.postgres;

import static java.util.Objects.requireNonNull;

import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.structure.ForeignKey;
import dev.millrace.sdk.structure.Identity;
import dev.millrace.sdk.structure.Index;
import dev.millrace.sdk.target.LoadRequest;
import dev.millrace.sql.jdbc.Sql;
import dev.millrace.sql.postgres.catalog.PostgresTypes;
import dev.millrace.sql.structure.Blueprint;
import dev.millrace.sql.structure.Piece;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** A new table in PostgreSQL, which gets even its primary key after the rows. */
final class PostgresBlueprint extends Blueprint {
    // Lack of resources, an operator's intervention, and faults of the system or the server.
    private static final Pattern SERVER_STATES = Pattern.compile("(53|57|58|XX)...");

    // An index's name is its schema's, so until the commit it has one that no other table wants.
    private final Map<String, String> hiddenNames = new ConcurrentHashMap<>();

    private final boolean small;

    PostgresBlueprint(LoadRequest request) {
        super(request.table(), request.structure());
        small = request.small();
    }

    @Override
    protected String type(Column column) {
        return PostgresTypes.declare(column);
    }

    @Override
    protected boolean blamesStatement(SQLException failure) {
        return failure.getSQLState() != null
                && !SERVER_STATES.matcher(failure.getSQLState()).matches();
    }

    @Override
    protected List<String> together(List<String> statements) {
        return List.of(String.join(";\n", statements));
    }

    @Override
    protected List<String> settings() {
        return small ? List.of() : List.of(PostgresTables.raise("maintenance_work_mem", 256));
    }

    @Override
    protected List<String> constraints(TableName at) {
        return List.of();
    }

    @Override
    protected List<Piece> checks() {
        return List.of();
    }

    @Override
    protected String literal(Column column, String text) {
        return column.type().kind() == Kind.BINARY ? quote(text) : super.literal(column, text);
    }

    @Override
    protected String nowInUtc(Column column, Kind kind) {
        return "(now() AT TIME ZONE 'UTC')::"
                + (kind == Kind.TIMESTAMP ? "timestamp(0)" : kind == Kind.TIME ? "time(0)" : "date");
    }

    @Override
    protected Optional<String> randomUuid() {
        return Optional.of("gen_random_uuid()");
    }

    @Override
    protected Optional<String> key(boolean indexed) {
        return structure.indexes().stream()
                .filter(index -> index.role() == Index.Role.PRIMARY_KEY)
                .findFirst()
                .map(index -> (indexed ? adopt(index).orElseThrow() : index(index, table.name())).sql())
                .or(() -> table.key().isEmpty()
                        ? Optional.empty()
                        : Optional.of(alter("ADD PRIMARY KEY (" + Sql.names(table.key()) + ")")));
    }

    /** CREATE INDEX takes a lock that others of its kind may share, and adding a key does not. */
    @Override
    protected List<List<Index>> earlyIndexes() {
        return structure.indexes().stream().map(List::of).toList();
    }

    @Override
    protected Piece index(Index index, TableName at) {
        Piece built = super.index(index, at);
        return isKey(index)
                ? new Piece(built.kind(), built.name(), built.sql() + ";\n" + makeKey(index, index.name()))
                : built;
    }

    @Override
    protected Piece earlyIndex(Index index, TableName hidden) {
        int place = structure.indexes().stream().map(Index::name).toList().indexOf(index.name());
        String name = hiddenNames.computeIfAbsent(index.name(), own -> hidden.name() + "_" + place);
        return new Piece(index.kind(), index.name(), createIndex(index, name, hidden));
    }

    @Override
    protected Optional<Piece> adopt(Index index) {
        String hidden = requireNonNull(hiddenNames.get(index.name()));
        return Optional.of(new Piece(
                index.kind(),
                index.name(),
                isKey(index)
                        ? makeKey(index, hidden)
                        : "ALTER INDEX " + inSchema(hidden) + " RENAME TO " + Sql.name(index.name())));
    }

    private static boolean isKey(Index index) {
        return index.role() == Index.Role.PRIMARY_KEY
                || (index.role() == Index.Role.UNIQUE_KEY
                        && index.parts().stream().noneMatch(Index.Part::descending));
    }

    private String makeKey(Index index, String indexName) {
        return alter("ADD CONSTRAINT " + Sql.name(index.name())
                + (index.role() == Index.Role.PRIMARY_KEY ? " PRIMARY KEY" : " UNIQUE") + " USING INDEX "
                + Sql.name(indexName) + deferral(index.name(), index.deferral()));
    }

    @Override
    protected List<Piece> finishing() {
        List<Piece> pieces = new ArrayList<>();
        super.checks().forEach(check -> pieces.add(new Piece(check.kind(), check.name(), alter("ADD " + check.sql()))));
        structure
                .identities()
                .forEach((name, identity) -> pieces.add(
                        new Piece("identity", name, number(table.column(name).orElseThrow(), identity))));
        pieces.addAll(comments());
        return pieces;
    }

    /** An identity column must be a plain integer and NOT NULL. Any other gets a sequence and a default, as a serial does. */
    private String number(Column column, Identity identity) {
        String name = Sql.name(column.name());
        String sequence = inSchema(identity.sequence());
        boolean rises = identity.step() > 0;
        boolean beyondUsualBound = identity.next().signum() != Long.signum(identity.step());
        String options =
                "START WITH " + identity.next() + (identity.step() == 1 ? "" : " INCREMENT BY " + identity.step())
                        + (beyondUsualBound ? (rises ? " MINVALUE " : " MAXVALUE ") + identity.next() : "");
        String counter = isRequired(column) && type(column).matches("smallint|integer|bigint")
                ? alter("ALTER COLUMN " + name + " ADD GENERATED "
                        + (identity.form() == Identity.Form.ALWAYS ? "ALWAYS" : "BY DEFAULT")
                        + " AS IDENTITY (SEQUENCE NAME " + sequence + " " + options + ")")
                : "CREATE SEQUENCE " + sequence + " " + options + " OWNED BY " + Sql.name(table.name()) + "." + name
                        + ";\n" + alter("ALTER COLUMN " + name + " SET DEFAULT nextval(" + quote(sequence) + ")");
        String last = (rises ? "max(" : "min(") + name + ")";
        return counter + ";\nSELECT setval(" + quote(sequence) + ", " + last + "::bigint) FROM "
                + Sql.name(table.name()) + " HAVING " + last + (rises ? " >= " : " <= ") + identity.next();
    }

    @Override
    protected Piece link(ForeignKey key, TableName at, TableName parent) {
        Piece added = super.link(key, at, parent);
        return new Piece(added.kind(), added.name(), added.sql() + " NOT VALID");
    }

    @Override
    protected Optional<String> validation(ForeignKey key, TableName at) {
        return Optional.of("ALTER TABLE " + Sql.name(at) + " VALIDATE CONSTRAINT " + Sql.name(key.name()));
    }

    @Override
    protected String matchFull(ForeignKey key) {
        return " MATCH FULL";
    }

    private String alter(String change) {
        return "ALTER TABLE " + Sql.name(table.name()) + " " + change;
    }

    private String inSchema(String name) {
        return Sql.name(new TableName(table.name().schema(), name));
    }
}
