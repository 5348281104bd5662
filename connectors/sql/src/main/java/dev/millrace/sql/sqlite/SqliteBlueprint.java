package dev.millrace.sql.sqlite;

import static java.util.Objects.requireNonNull;

import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.structure.Caveat;
import dev.millrace.sdk.structure.ForeignKey;
import dev.millrace.sdk.structure.Identity;
import dev.millrace.sdk.structure.Structure;
import dev.millrace.sdk.target.LoadRequest;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import dev.millrace.sql.structure.Blueprint;
import dev.millrace.sql.structure.Piece;
import dev.millrace.sql.structure.Trial;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.sqlite.SQLiteErrorCode;

/** A new table in SQLite, which has nearly all its structure in the text of its CREATE TABLE. */
final class SqliteBlueprint extends Blueprint {
    private static final String RANDOM_UUID =
            "(lower(hex(randomblob(4)) || '-' || hex(randomblob(2)) || '-4' || substr(hex(randomblob(2)), 2)"
                    + " || '-' || substr('89ab', 1 + (random() & 3), 1) || substr(hex(randomblob(2)), 2) || '-' || hex(randomblob(6))))";

    private final LoadRequest request;

    SqliteBlueprint(LoadRequest request) {
        super(request.table(), request.structure());
        this.request = request;
        structure.identities().forEach((name, identity) -> {
            if (isRowId(table.column(name).orElseThrow(), request)) {
                lacksStep(name, identity);
            } else {
                note(Caveat.notCarried("identity", name, "the target numbers only a primary key of one integer"));
            }
        });
        if (!structure.comment().isEmpty()) {
            lacks("comment", "");
        }
        structure.comments().keySet().forEach(column -> lacks("comment", column));
        lacksDeferredKeys();
        table.columns().stream()
                .filter(column -> column.type().kind() == Kind.DECIMAL
                        && !structure.equals(Structure.NONE)
                        && type(column).startsWith("DECIMAL TEXT"))
                .forEach(
                        column -> note(
                                Caveat.changed(
                                        "number",
                                        column.name(),
                                        "is stored and compared as text, to keep every digit; --type with int64 or double avoids that")));
    }

    /** Whether a column is to number itself, which only a sole key declared INTEGER does. */
    static boolean isRowId(Column column, LoadRequest request) {
        DataType type = column.type();
        return request.structure().identities().containsKey(column.name())
                && request.table().key().equals(List.of(column.name()))
                && (type.kind().isInteger()
                        || type.kind() == Kind.NATIVE
                        || (type.kind() == Kind.DECIMAL && type.scale() == 0));
    }

    /** The stored text is what has the foreign keys, so that is what is shown. */
    @Override
    public List<String> script() {
        List<String> script = super.script();
        script.set(0, linkedTable(structure.foreignKeys()));
        return script;
    }

    @Override
    public List<String> linkScript() {
        return List.of();
    }

    @Override
    protected String type(Column column) {
        if (isRowId(column, request)) {
            return "INTEGER";
        }
        String declared = SqliteTypes.declare(column);
        // A sole INTEGER key becomes the row id, and would put the rows in its own order.
        return request.keepOrder() && table.key().equals(List.of(column.name())) && declared.equals("INTEGER")
                ? "BIGINT"
                : declared;
    }

    @Override
    protected boolean blamesStatement(SQLException failure) {
        return failure.getErrorCode() == SQLiteErrorCode.SQLITE_ERROR.code
                || failure.getErrorCode() == SQLiteErrorCode.SQLITE_CONSTRAINT.code;
    }

    @Override
    protected String opening() {
        return "/* millrace " + request.claim().run() + " */";
    }

    @Override
    protected List<String> constraints(TableName at) {
        return counter().isEmpty()
                ? super.constraints(at)
                : List.of("PRIMARY KEY (" + Sql.names(table.key()) + " AUTOINCREMENT)");
    }

    private Optional<Identity> counter() {
        return table.columns().stream()
                .filter(column -> isRowId(column, request))
                .map(column -> requireNonNull(structure.identities().get(column.name())))
                .filter(identity -> identity.form() != Identity.Form.AFTER_HIGHEST)
                .findFirst();
    }

    /** A decimal stays text until its column's affinity has had its say. */
    @Override
    protected String literal(Column column, String text) {
        return column.type().kind() == Kind.DECIMAL ? quote(text) : super.literal(column, text);
    }

    @Override
    protected String now(Column column, Kind kind) {
        return switch (kind) {
            case DATE -> "CURRENT_DATE";
            case TIME -> "CURRENT_TIME";
            case TIMESTAMP -> "CURRENT_TIMESTAMP";
            default -> "(CURRENT_TIMESTAMP || '+00:00')";
        };
    }

    @Override
    protected String nowInUtc(Column column, Kind kind) {
        return now(column, kind);
    }

    @Override
    protected Optional<String> randomUuid() {
        return Optional.of(RANDOM_UUID);
    }

    @Override
    protected List<Piece> finishing() {
        return counter().stream()
                .filter(identity -> identity.next().compareTo(BigInteger.ONE) > 0)
                .flatMap(identity -> raiseCounter(
                        table.name(),
                        identity.next()
                                .subtract(BigInteger.ONE)
                                .min(BigInteger.valueOf(Long.MAX_VALUE))
                                .longValue())
                        .stream())
                .map(statement -> new Piece("next value", table.key().get(0), statement))
                .toList();
    }

    /** The statements that keep a table from handing out any number up to this one. An empty table has no entry yet. */
    static List<String> raiseCounter(TableName table, long last) {
        String name = Sql.literal(table.name());
        return List.of(
                "INSERT INTO sqlite_sequence SELECT " + name + ", 0 WHERE " + name
                        + " NOT IN (SELECT name FROM sqlite_sequence)",
                "UPDATE sqlite_sequence SET seq = max(seq, " + last + ") WHERE name = " + name);
    }

    /**
     * No statement adds a foreign key, and one that was there from the start would refuse orphans, or every row if its
     * parent came to lack the key. So the stored text is replaced, as SQLite allows where the rows' form stays the same.
     * The table was renamed in this transaction, which tells other connections to read the text again.
     */
    @Override
    protected List<ForeignKey> link(Trial trial, List<ForeignKey> keys, UnaryOperator<TableName> places) {
        Session session = trial.session();
        List<ForeignKey> sound = new ArrayList<>();
        for (ForeignKey key : keys) {
            if (SqliteCatalog.isUnique(session, key.parent(), key.parentColumns())) {
                sound.add(key);
            } else {
                note(Caveat.notCarried(
                        ForeignKey.KIND, key.name(), "the columns that it refers to are not a key of " + key.parent()));
            }
        }
        session.execute("PRAGMA writable_schema = ON");
        try {
            session.execute(
                    "UPDATE sqlite_schema SET sql = ? WHERE type = 'table' AND name = ?",
                    linkedTable(sound),
                    table.name().name());
        } finally {
            session.execute("PRAGMA writable_schema = RESET");
        }
        return sound;
    }

    private String linkedTable(List<ForeignKey> keys) {
        return createTable(
                table.name(),
                this::isKept,
                keys.stream().map(key -> constraint(key, key.parent())).toList());
    }
}
