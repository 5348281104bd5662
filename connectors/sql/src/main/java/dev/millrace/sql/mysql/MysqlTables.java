package dev.millrace.sql.mysql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.connector.Context;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.TransientException;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.schema.Typing;
import dev.millrace.sdk.state.Mode;
import dev.millrace.sdk.target.ExistingTable;
import dev.millrace.sdk.target.Fit;
import dev.millrace.sdk.target.LoadRequest;
import dev.millrace.sdk.target.Target;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sessions;
import dev.millrace.sql.jdbc.Sql;
import dev.millrace.sql.mysql.catalog.Declarations;
import dev.millrace.sql.mysql.catalog.MysqlTable;
import dev.millrace.sql.mysql.catalog.MysqlType;
import dev.millrace.sql.mysql.catalog.Server;
import dev.millrace.sql.mysql.catalog.Spelling;
import dev.millrace.sql.mysql.load.MysqlBulk;
import dev.millrace.sql.target.Bulk;
import dev.millrace.sql.target.Definitions;
import dev.millrace.sql.target.TableDialect;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Describes, makes and changes tables in MySQL. */
final class MysqlTables implements TableDialect {
    private static final int MAX_NAME_CHARACTERS = 64;
    // A table has no number that lasts, so one that Millrace makes has a check that always holds, named after the run.
    private static final String MARK = TableName.RESERVED_PREFIX + "made_";
    // Enough of a long value to find its row, and short enough that any key fits an index.
    private static final int KEY_CHARACTERS = 700;

    private final Server server;
    private final Sessions sessions;
    private final Context context;
    private final Map<String, Boolean> collations = new ConcurrentHashMap<>();

    MysqlTables(Server server, Sessions sessions, Context context) {
        this.server = server;
        this.sessions = sessions;
        this.context = context;
    }

    @Override
    public Target.Traits traits() {
        return new Target.Traits(
                MysqlType.SYSTEM, EnumSet.allOf(Mode.class), Integer.MAX_VALUE, "", false, MAX_NAME_CHARACTERS);
    }

    @Override
    public Definitions definitions() {
        return Definitions.RENAMED_LAST;
    }

    @Override
    public Optional<ExistingTable> inspect(Session session, TableName table) {
        return MysqlTable.find(session, table).map(found -> {
            if (found.isView()) {
                throw TableDialect.notATable(table);
            }
            if (!found.isTransactional()) {
                throw new UsageException("Table " + table + " is stored by " + found.engine()
                        + ", which cannot undo a failed load. Change that with ALTER TABLE " + Spelling.name(table)
                        + " ENGINE = InnoDB.");
            }
            String identity = session
                    .strings(
                            "SELECT constraint_name FROM information_schema.table_constraints" + MysqlTable.OF_TABLE,
                            found.name().name())
                    .stream()
                    .filter(name -> name.startsWith(MARK))
                    .findFirst()
                    .map(name -> name.substring(MARK.length()))
                    .orElse("unmarked");
            return new ExistingTable(found.describe(session, server), !session.any(Sql.name(found.name())), identity);
        });
    }

    @Override
    public String declare(Column column, LoadRequest request) {
        Table table = request.table();
        return new Declarations(server, this::knows, table.columns(), List.of(table.key())).of(column);
    }

    @Override
    public Fit fit(Session session, TableName table, Column existing, Column offered) {
        MysqlType stored = MysqlType.of(existing).orElseThrow();
        if (MysqlType.of(offered).filter(own -> own.extendsType(stored)).isPresent()
                && !isShortenedForAnIndex(session, table, existing, offered)) {
            return Fit.OUTGROWN;
        }
        MysqlType made =
                MysqlType.parse(new Declarations(server, this::knows, List.of(offered), List.of()).of(offered));
        boolean standsIn =
                made.base().equals(stored.base()) && !stored.dataType().holds(offered.type());
        return standsIn || isShortenedForAnIndex(session, table, existing, offered) ? Fit.MADE_FOR_IT : Fit.BY_TYPE;
    }

    private static boolean isShortenedForAnIndex(Session session, TableName table, Column existing, Column offered) {
        Kind kind = offered.type().kind();
        int size = offered.type().size();
        boolean unlimited =
                MysqlType.of(offered).map(MysqlType::isLong).orElse(size == DataType.ANY || size > KEY_CHARACTERS);
        return unlimited
                && MysqlType.of(existing).orElseThrow().is(kind == Kind.BINARY ? "varbinary" : "varchar")
                && (kind == Kind.TEXT || kind == Kind.JSON || kind == Kind.BINARY)
                && !session.strings(
                                "SELECT index_name FROM information_schema.statistics" + MysqlTable.OF_TABLE
                                        + " AND column_name = ?",
                                table.name(),
                                existing.name())
                        .isEmpty();
    }

    @Override
    public Map<String, String> looseDeclarations(Session session, ExistingTable table, List<String> key) {
        return table.table().columns().stream().collect(Collectors.toMap(Column::name, column -> {
            MysqlType type = MysqlType.of(column).orElseThrow();
            return (type.base().equals(MysqlType.JSON_TEXT) ? "longtext" + server.exactText() : type.declaration())
                    + " NULL";
        }));
    }

    @Override
    public boolean needsStage(Session session, Table table) {
        return false;
    }

    @Override
    public void createStage(Session session, TableName name, String columns, boolean durable) {
        session.execute("CREATE TABLE " + Sql.name(name) + " (" + columns + ") ENGINE = InnoDB ROW_FORMAT = DYNAMIC");
    }

    @Override
    public void finishStage(Session session, TableName stage, LoadRequest request) {
        List<String> key = request.table().key();
        if (key.isEmpty()
                || !session.strings("SHOW INDEX FROM " + Sql.name(stage)).isEmpty()) {
            return;
        }
        Table staged =
                new Table(stage, MysqlTable.find(session, stage).orElseThrow().columns(session, server));
        int share = KEY_CHARACTERS / key.size();
        String parts = key.stream()
                .map(name -> {
                    MysqlType type =
                            MysqlType.of(staged.column(name).orElseThrow()).orElseThrow();
                    return Sql.name(name)
                            + (type.isLong() || (type.size() > share && type.is("varchar", "varbinary"))
                                    ? "(" + share + ")"
                                    : "");
                })
                .collect(joining(", "));
        session.execute("ALTER TABLE " + Sql.name(stage) + " ADD INDEX (" + parts + ")");
    }

    /** Rows are stored in the order of the primary key, so the table has it from the start. */
    @Override
    public void create(Session session, TableName name, LoadRequest request) {
        List<String> key = request.table().key();
        StringJoiner parts = new StringJoiner(", ", " (", ")");
        for (Column column : request.table().columns()) {
            parts.add(Sql.name(column.name()) + " " + declare(column, request)
                    + (key.contains(column.name()) ? " NOT NULL" : " NULL"));
        }
        if (!key.isEmpty()) {
            parts.add("PRIMARY KEY (" + Sql.names(key) + ")");
        }
        String mark = MARK + request.claim().run() + "_"
                + Integer.toHexString(name.name().hashCode());
        parts.add("CONSTRAINT " + Sql.name(mark) + " CHECK (1 = 1)");
        session.execute("CREATE TABLE " + Sql.name(name) + parts + " ENGINE = InnoDB ROW_FORMAT = DYNAMIC");
    }

    @Override
    public void complete(Session session, TableName name, LoadRequest request) {
        // It has its key, and is renamed last.
    }

    @Override
    public void reveal(Session session, Map<TableName, TableName> ownNames) {
        if (!ownNames.isEmpty()) {
            session.execute(ownNames.entrySet().stream()
                    .map(names -> Sql.name(names.getKey()) + " TO " + Sql.name(names.getValue()))
                    .collect(joining(", ", "RENAME TABLE ", "")));
        }
    }

    /** Locking a table would commit, so this keeps out only other runs of Millrace. */
    @Override
    public void lock(Session session, TableName table) {
        NamedLocks.take(session, "'table ', hex(" + Spelling.text(table.name()) + ")");
    }

    /** MODIFY replaces a column's whole definition, so all that follows its type is repeated. */
    @Override
    public void widen(Session session, Column column, LoadRequest request) {
        Table table = requireNonNull(request.existing()).table();
        Column old = table.column(column.name()).orElseThrow();
        MysqlType stored = MysqlType.of(old).orElseThrow();
        Kind from = old.type().kind();
        Kind to = column.type().kind();
        String name = Sql.name(column.name());
        Matcher rest = Pattern.compile("(?m)^  " + Pattern.quote(name + " " + (stored.is("json") ? "" : stored.base()))
                        + "\\w*(?: CHARACTER SET \\w+)?(?: COLLATE \\w+)?(.*?)(?: CHECK \\(json_valid.*\\))?,?$")
                .matcher(session.query("SHOW CREATE TABLE " + Sql.name(table.name()), row -> row.getString(2))
                        .get(0));
        if (((from.isFloating() || from == Kind.BINARY) && to != from && !to.isFloating()) || !rest.find()) {
            throw new MillraceException(
                    "Column " + column.name() + " of " + table.name() + " must widen to " + column.typeName()
                            + ", which MySQL cannot do exactly. Change it by hand, or use --schema-changes ignore to reject the values that do not fit.");
        }
        session.execute("ALTER TABLE " + Sql.name(table.name()) + " MODIFY " + name + " " + declare(column, request)
                + rest.group(1));
        if (to == Kind.TEXT && from != Kind.TEXT) {
            boolean flag =
                    stored.base().equals("tinyint(1)") && MysqlType.of(column).isEmpty();
            DataType meant =
                    flag ? DataType.of(Kind.BOOLEAN) : stored.scale() == 30 ? DataType.of(Kind.DECIMAL) : old.type();
            String text = new MysqlDifferences(server).textOf(old.typed(meant, Typing.DECLARED), name);
            session.execute("UPDATE " + Sql.name(table.name()) + " SET " + name + " = " + text);
        }
    }

    @Override
    public Bulk bulk(Session session, TableName into, List<Column> columns, LoadRequest request) {
        Optional<Table> existing = Optional.ofNullable(request.existing()).map(ExistingTable::table);
        List<MysqlType> stored = columns.stream()
                .map(column -> existing.filter(table -> !request.widened().contains(column.name()))
                        .flatMap(table -> table.column(column.name()))
                        .flatMap(MysqlType::of)
                        .orElseGet(() -> MysqlType.parse(declare(column, request))))
                .toList();
        return new MysqlBulk(into, columns, stored, server, !server.localInfile());
    }

    private boolean knows(String collation) {
        return collations.computeIfAbsent(collation, name -> {
            try {
                sessions.with(
                        session -> session.execute("DO CONVERT('' USING " + name.split("_")[0] + ") COLLATE " + name));
                return true;
            } catch (TransientException lost) {
                throw lost;
            } catch (MillraceException unknown) {
                context.notice("The target has no collation " + name + ", so columns that have it get "
                        + server.exactCollation() + ".");
                return false;
            }
        });
    }
}
