package dev.millrace.sql.structure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.structure.Caveat;
import dev.millrace.sdk.structure.Clause;
import dev.millrace.sdk.structure.Default;
import dev.millrace.sdk.structure.Deferral;
import dev.millrace.sdk.structure.ForeignKey;
import dev.millrace.sdk.structure.Identity;
import dev.millrace.sdk.structure.Index;
import dev.millrace.sdk.structure.Structure;
import dev.millrace.sdk.text.TextCodec;
import dev.millrace.sql.jdbc.Sql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The SQL that defines one new table, for a real run and a dry one alike. What cannot be said in a database becomes a
 * caveat as the SQL is written. Each method takes the name that the table has at the time. Threads may share it.
 */
public abstract class Blueprint {
    protected final Table table;
    protected final Structure structure;
    private final Set<Caveat> caveats = Collections.synchronizedSet(new LinkedHashSet<>());
    private final Set<Piece> refusedClauses = ConcurrentHashMap.newKeySet();

    protected Blueprint(Table table, Structure structure) {
        this.table = table;
        this.structure = structure;
    }

    /** The statements that make the table, under its own name, apart from those of {@link #linkScript}. */
    public List<String> script() {
        List<String> script = new ArrayList<>(List.of(createTable(table.name(), piece -> true)));
        key(false).ifPresent(script::add);
        indexes().forEach(index -> script.add(index(index, table.name()).sql()));
        finishing().forEach(piece -> script.add(piece.sql()));
        return script;
    }

    /** The statements that add its foreign keys, once all tables are there. */
    public List<String> linkScript() {
        return structure.foreignKeys().stream()
                .flatMap(key -> Stream.concat(
                        Stream.of(link(key, table.name(), key.parent()).sql()), validation(key, table.name()).stream()))
                .toList();
    }

    public final List<Caveat> caveats() {
        return List.copyOf(caveats);
    }

    protected final void note(Caveat caveat) {
        caveats.add(caveat);
    }

    /** Notes that the database has no way to say something. */
    protected final void lacks(String kind, String name) {
        note(Caveat.notCarried(kind, name, "the target has none"));
    }

    protected abstract String type(Column column);

    /** Whether a failure is about the statement, and not about the server, as a full disk is. */
    protected abstract boolean blamesStatement(SQLException failure);

    /** The standard's statements for the comments on the table and its columns. */
    protected final List<Piece> comments() {
        String name = Sql.name(table.name());
        List<Piece> pieces = new ArrayList<>();
        if (!structure.comment().isEmpty()) {
            pieces.add(new Piece("comment", "", "COMMENT ON TABLE " + name + " IS " + quote(structure.comment())));
        }
        structure
                .comments()
                .forEach((column, text) -> pieces.add(new Piece(
                        "comment",
                        column,
                        "COMMENT ON COLUMN " + name + "." + Sql.name(column) + " IS " + quote(text))));
        return pieces;
    }

    /** Statements in as few round trips as they can take. */
    protected List<String> together(List<String> statements) {
        return statements;
    }

    /** Statements that ready a transaction for making or indexing the table. */
    protected List<String> settings() {
        return List.of();
    }

    /** CREATE TABLE, in the form that is quickest to fill, with those of its optional clauses that are kept. */
    protected String createTable(TableName at, Predicate<Piece> kept) {
        return createTable(at, kept, List.of());
    }

    protected final String createTable(TableName at, Predicate<Piece> kept, List<String> lastConstraints) {
        StringJoiner parts =
                new StringJoiner(",\n  ", "CREATE TABLE " + Sql.name(at) + " (" + opening() + "\n  ", "\n)");
        for (Column column : table.columns()) {
            parts.add(Sql.name(column.name()) + " " + type(column) + nullability(isRequired(column))
                    + words(clauses(column), kept));
        }
        constraints(at).forEach(parts::add);
        checks().stream().filter(kept).map(Piece::sql).forEach(parts::add);
        lastConstraints.forEach(parts::add);
        return parts + options(kept);
    }

    /** What follows the opening parenthesis. */
    protected String opening() {
        return "";
    }

    protected String nullability(boolean required) {
        return required ? " NOT NULL" : "";
    }

    protected final boolean isRequired(Column column) {
        return !column.nullable() || table.key().contains(column.name());
    }

    /** What follows the type of a column that is added, which is nothing if its default cannot be had. */
    public final String additionClauses(Column column) {
        return words(clauses(column), piece -> true);
    }

    /** What follows a column's type. */
    protected List<Piece> clauses(Column column) {
        List<Piece> pieces = new ArrayList<>();
        Default value = structure.defaults().get(column.name());
        if (value != null) {
            defaultOf(column, value)
                    .ifPresentOrElse(
                            sql -> pieces.add(new Piece("default", column.name(), "DEFAULT " + sql)),
                            () -> note(Caveat.notCarried(
                                    "default",
                                    column.name(),
                                    "the column cannot hold "
                                            + (value.form() == Default.Form.LITERAL
                                                    ? Sql.literal(value.literal())
                                                    : "it"))));
        }
        structure.clauses().stream()
                .filter(clause -> !clause.isConstraint() && clause.name().equals(column.name()))
                .forEach(clause -> pieces.add(new Piece(clause.form().kind(), clause.name(), clause.sql())));
        return pieces;
    }

    /** The constraints that the table cannot do without. */
    protected List<String> constraints(TableName at) {
        return table.key().isEmpty() ? List.of() : List.of("PRIMARY KEY (" + Sql.names(table.key()) + ")");
    }

    /** The source's own constraints that go in CREATE TABLE. */
    protected List<Piece> checks() {
        return structure.clauses().stream()
                .filter(Clause::isConstraint)
                .map(clause -> new Piece(
                        clause.form().kind(),
                        clause.label(),
                        (clause.name().isEmpty() ? "" : "CONSTRAINT " + Sql.name(clause.name()) + " ") + clause.sql()))
                .toList();
    }

    /** What follows the closing parenthesis. */
    protected String options(Predicate<Piece> kept) {
        return "";
    }

    protected static String words(List<Piece> pieces, Predicate<Piece> kept) {
        return pieces.stream().filter(kept).map(piece -> " " + piece.sql()).collect(joining());
    }

    private Optional<String> defaultOf(Column column, Default value) {
        if (!value.sql().isEmpty()) {
            return Optional.of(value.sql());
        }
        Kind kind = column.type().kind();
        Kind clock = kind == Kind.DATE || kind.hasClock() ? kind : Kind.TIMESTAMP;
        return switch (value.form()) {
            case LITERAL -> respell(value.literal(), column.type()).map(text -> literal(column, text));
            case RANDOM_UUID -> randomUuid();
            case CURRENT_DATE -> Optional.of(now(column, Kind.DATE));
            case CURRENT_TIME -> Optional.of(now(column, Kind.TIME));
            case UTC_DATE -> Optional.of(nowInUtc(column, Kind.DATE));
            case UTC_TIME -> Optional.of(nowInUtc(column, Kind.TIME));
            case UTC_TIMESTAMP -> Optional.of(kind == Kind.TIMESTAMPTZ ? now(column, kind) : nowInUtc(column, clock));
            default -> Optional.of(now(column, clock));
        };
    }

    /** A value's standard text, by the rules that its column's rows go by. */
    private static Optional<String> respell(String literal, DataType type) {
        byte[] text = literal.getBytes(UTF_8);
        Vector value = new Vector(type, 1, text.length);
        return TextCodec.of(type).parse(text, 0, text.length, value) == null
                ? Optional.ofNullable(TextCodec.text(value, 0))
                : Optional.empty();
    }

    /** A value, given its standard text. */
    protected String literal(Column column, String text) {
        return switch (column.type().kind()) {
            case BOOLEAN -> text.toUpperCase(Locale.ROOT);
            case INT16, INT32, INT64, FLOAT, DOUBLE, DECIMAL -> text.matches("-?\\d.*") ? text : quote(text);
            case BINARY -> "X'" + text.substring("\\x".length()) + "'";
            default -> quote(text);
        };
    }

    protected String quote(String text) {
        return Sql.literal(text);
    }

    /** The present moment as a value of this kind, for a column's default. */
    protected String now(Column column, Kind kind) {
        return switch (kind) {
            case DATE -> "CURRENT_DATE";
            case TIME -> "LOCALTIME";
            case TIMESTAMP -> "LOCALTIMESTAMP";
            default -> "CURRENT_TIMESTAMP";
        };
    }

    /** The date, time or timestamp that it is in UTC. */
    protected String nowInUtc(Column column, Kind kind) {
        note(Caveat.changed("default", column.name(), "goes by the target's time zone, not UTC"));
        return now(column, kind);
    }

    protected Optional<String> randomUuid() {
        return Optional.empty();
    }

    /**
     * Gives the table, under its own name, the primary key that CREATE TABLE did not.
     *
     * @param indexed whether its index is one of the {@link #earlyIndexes} and has been built
     */
    protected Optional<String> key(boolean indexed) {
        return Optional.empty();
    }

    /** The indexes that are built after the rows, other than the primary key's. */
    protected List<Index> indexes() {
        return structure.indexes().stream()
                .filter(index -> index.role() != Index.Role.PRIMARY_KEY)
                .toList();
    }

    /** The indexes to build while a large table is still hidden, in lots that may be built side by side. */
    protected List<List<Index>> earlyIndexes() {
        return List.of(indexes());
    }

    protected Piece index(Index index, TableName at) {
        return new Piece(index.kind(), index.name(), createIndex(index, index.name(), at));
    }

    /** Builds an index on the hidden table. */
    protected Piece earlyIndex(Index index, TableName hidden) {
        return index(index, hidden);
    }

    /** Completes an early index, once the table has its own name. */
    protected Optional<Piece> adopt(Index index) {
        return Optional.empty();
    }

    protected final String createIndex(Index index, String name, TableName at) {
        return "CREATE " + (index.isUnique() ? "UNIQUE " : "") + "INDEX " + Sql.name(name) + " ON " + Sql.name(at) + " "
                + indexBody(index);
    }

    protected final String indexBody(Index index) {
        return !index.sql().isEmpty()
                ? index.sql()
                : index.parts().stream()
                        .map(part -> Sql.name(part.column()) + prefix(index, part) + (part.descending() ? " DESC" : ""))
                        .collect(joining(", ", "(", ")"));
    }

    /** What follows a column in an index that can take only the start of its values. */
    protected String prefix(Index index, Index.Part part) {
        return "";
    }

    /** Notes the keys that lose their deferral, for a database that has none for them. */
    protected final void lacksDeferredKeys() {
        structure.indexes().stream()
                .filter(index -> index.deferral() != Deferral.NONE)
                .forEach(index -> lacks("deferral", index.name()));
    }

    /** Notes a counter's step, for a database that counts only in ones. */
    protected final void lacksStep(String column, Identity identity) {
        if (identity.step() != 1) {
            lacks("identity step", column);
        }
    }

    /** What else is done after the rows, under the table's own name. */
    protected List<Piece> finishing() {
        return List.of();
    }

    /**
     * Adds foreign keys without checking the rows, and returns those that the table now has.
     *
     * @param places gives the name that a table has at the time
     */
    protected List<ForeignKey> link(Trial trial, List<ForeignKey> keys, UnaryOperator<TableName> places) {
        Function<ForeignKey, Piece> piece = key -> link(key, places.apply(table.name()), places.apply(key.parent()));
        Map<Piece, MillraceException> refused =
                trial.each(keys.stream().map(piece).toList());
        refused.forEach((each, failure) -> note(each.refused(trial.reason(failure))));
        return keys.stream()
                .filter(key -> !refused.containsKey(piece.apply(key)))
                .toList();
    }

    protected Piece link(ForeignKey key, TableName at, TableName parent) {
        return new Piece(
                ForeignKey.KIND, key.name(), "ALTER TABLE " + Sql.name(at) + " ADD " + constraint(key, parent));
    }

    /** Has the database check the rows against a foreign key, if it keeps a record of that. */
    protected Optional<String> validation(ForeignKey key, TableName at) {
        return Optional.empty();
    }

    protected final String constraint(ForeignKey key, TableName parent) {
        return "CONSTRAINT " + Sql.name(key.name()) + " FOREIGN KEY (" + Sql.names(key.columns()) + ") REFERENCES "
                + Sql.name(parent) + " (" + Sql.names(key.parentColumns()) + ")"
                + (key.matchFull() ? matchFull(key) : "")
                + action(key, "UPDATE", key.onUpdate()) + action(key, "DELETE", key.onDelete())
                + deferral(key.name(), key.deferral());
    }

    protected String matchFull(ForeignKey key) {
        lacks("MATCH FULL", key.name());
        return "";
    }

    protected String action(ForeignKey key, String event, ForeignKey.Action action) {
        return action == ForeignKey.Action.NO_ACTION ? "" : " ON " + event + " " + action.words();
    }

    protected String deferral(String constraint, Deferral deferral) {
        return switch (deferral) {
            case NONE -> "";
            case DEFERRABLE -> " DEFERRABLE";
            case DEFERRED -> " DEFERRABLE INITIALLY DEFERRED";
        };
    }

    /** Whether the database took, or has yet to see, one of the clauses of CREATE TABLE. */
    protected final boolean isKept(Piece clause) {
        return !refusedClauses.contains(clause);
    }

    final void leaveOut(Piece clause, String reason) {
        refusedClauses.add(clause);
        note(clause.refused(reason));
    }
}
