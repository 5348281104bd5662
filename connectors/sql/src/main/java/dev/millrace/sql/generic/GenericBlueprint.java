package dev.millrace.sql.generic;

import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.structure.Caveat;
import dev.millrace.sdk.structure.Deferral;
import dev.millrace.sdk.structure.ForeignKey;
import dev.millrace.sdk.structure.Identity;
import dev.millrace.sdk.structure.Index;
import dev.millrace.sdk.target.LoadRequest;
import dev.millrace.sql.generic.catalog.TypeNames;
import dev.millrace.sql.jdbc.Sessions;
import dev.millrace.sql.jdbc.Sql;
import dev.millrace.sql.structure.Blueprint;
import dev.millrace.sql.structure.Piece;
import dev.millrace.sql.structure.Trial;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** A new table in standard SQL. Each optional piece is tried, and what the database refuses becomes a caveat. */
final class GenericBlueprint extends Blueprint {
    private final Sessions sessions;
    private final TypeNames types;

    // JDBC has no number for a table, so the name of its primary key stands for one.
    private final String mark = TableName.RESERVED_PREFIX + "key_"
            + Long.toHexString(UUID.randomUUID().getLeastSignificantBits() >>> 8);

    GenericBlueprint(LoadRequest request, Sessions sessions, TypeNames types) {
        super(request.table(), request.structure());
        this.sessions = sessions;
        this.types = types;
        lacksDeferredKeys();
        structure.identities().forEach((column, identity) -> {
            if (identity.form() == Identity.Form.ALWAYS) {
                note(Caveat.changed("identity", column, "also takes given values, so that it can be loaded"));
            }
        });
    }

    @Override
    protected String type(Column column) {
        return types.declare(column.type(), table.key().contains(column.name())).sql();
    }

    @Override
    protected boolean blamesStatement(SQLException failure) {
        return true;
    }

    /** The standard has NOT NULL after a default, and some databases insist. */
    @Override
    protected String createTable(TableName at, Predicate<Piece> kept) {
        StringJoiner parts = new StringJoiner(",\n  ", "CREATE TABLE " + Sql.name(at) + " (\n  ", "\n)");
        for (Column column : table.columns()) {
            parts.add(Sql.name(column.name()) + " " + type(column) + words(clauses(column), kept)
                    + nullability(isRequired(column)));
        }
        constraints(at).forEach(key -> parts.add("CONSTRAINT " + Sql.name(mark) + " " + key));
        return parts.toString();
    }

    @Override
    protected List<Piece> clauses(Column column) {
        Identity identity = structure.identities().get(column.name());
        return identity == null ? super.clauses(column) : List.of(identity(column.name(), identity));
    }

    @Override
    protected String literal(Column column, String text) {
        return column.type().kind() == Kind.BOOLEAN
                ? types.truth(Boolean.parseBoolean(text))
                : super.literal(column, text);
    }

    /** They are among the {@link #finishing} pieces, whose refusal is explained without a query that may not be portable. */
    @Override
    protected List<Index> indexes() {
        return List.of();
    }

    @Override
    protected List<Piece> finishing() {
        String name = Sql.name(table.name());
        List<Piece> pieces = new ArrayList<>();
        structure.identities().forEach((column, identity) -> {
            if (isKept(identity(column, identity))) {
                pieces.add(new Piece(
                        "next value",
                        column,
                        "ALTER TABLE " + name + " ALTER COLUMN " + Sql.name(column) + " RESTART WITH "
                                + next(column, identity)));
            }
        });
        for (Index index : super.indexes()) {
            // A foreign key can refer to a constraint, but not everywhere to an index.
            pieces.add(
                    index.isUnique()
                            ? new Piece(
                                    index.kind(),
                                    index.name(),
                                    "ALTER TABLE " + name + " ADD CONSTRAINT " + Sql.name(index.name()) + " UNIQUE ("
                                            + Sql.names(index.columns()) + ")")
                            : index(index, table.name()));
        }
        pieces.addAll(comments());
        return pieces;
    }

    /** The standard has no way to add a key without checking the rows, so none is left to validate. */
    @Override
    protected List<ForeignKey> link(Trial trial, List<ForeignKey> keys, UnaryOperator<TableName> places) {
        keys.forEach(key -> super.link(trial, List.of(key), places));
        return List.of();
    }

    /** Not every database has the word RESTRICT, which says no more than the default unless a key is deferred. */
    @Override
    protected String action(ForeignKey key, String event, ForeignKey.Action action) {
        return action == ForeignKey.Action.RESTRICT && key.deferral() == Deferral.NONE
                ? ""
                : super.action(key, event, action);
    }

    private static Piece identity(String column, Identity identity) {
        return new Piece(
                "identity",
                column,
                "GENERATED BY DEFAULT AS IDENTITY"
                        + (identity.step() == 1 ? "" : " (INCREMENT BY " + identity.step() + ")"));
    }

    /** The source's next value, or the one past all rows. A dry run has no table to ask. */
    private BigInteger next(String column, Identity identity) {
        boolean rising = identity.step() > 0;
        String query = "SELECT " + (rising ? "MAX(" : "MIN(") + Sql.name(column) + ") FROM " + Sql.name(table.name());
        return Sql.tried(() ->
                        sessions.with(session -> session.query(query, row -> Optional.ofNullable(row.getBigDecimal(1)))
                                .get(0)))
                .flatMap(last -> last)
                .map(last -> last.toBigInteger().add(BigInteger.valueOf(identity.step())))
                .map(past -> rising ? past.max(identity.next()) : past.min(identity.next()))
                .orElse(identity.next());
    }
}
