package dev.millrace.sql.mysql;

import static java.util.Objects.requireNonNull;

import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.schema.Typing;
import dev.millrace.sdk.state.Deletes;
import dev.millrace.sdk.state.Mode;
import dev.millrace.sdk.target.LoadRequest;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import dev.millrace.sql.mysql.catalog.MysqlTable;
import dev.millrace.sql.mysql.catalog.MysqlType;
import dev.millrace.sql.mysql.catalog.Server;
import dev.millrace.sql.mysql.catalog.Spelling;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The statements that change a column, which are made from the server's own text of its table. */
final class ColumnChanges {
    /** Marks a table between a column's change to text and the rewriting of its values, which cannot commit together. */
    private static final String RESPELLING = TableName.RESERVED_PREFIX + "respelling_";

    private static final Pattern UNFINISHED =
            Pattern.compile("(?m)^  CONSTRAINT \"(" + RESPELLING + "\\w+)\" CHECK [^\"]*\"(.*)\"");

    private ColumnChanges() {}

    /** Nothing tells whether the values were rewritten, and doing it twice would spoil them. */
    static void requireFinished(Session session, TableName table) {
        Matcher mark = UNFINISHED.matcher(MysqlTable.definition(session, table));
        if (mark.find()) {
            throw new MillraceException("A run was cut off while it widened column " + mark.group(2) + " of " + table
                    + " to text, so its values may be spelled as MySQL does, such as 1 for true. Check them, and then: ALTER TABLE "
                    + Spelling.name(table) + " DROP CONSTRAINT " + mark.group(1) + ".");
        }
    }

    /** MODIFY replaces a column's whole definition, so all that follows its type is repeated. */
    static List<String> widening(
            Session session, Server server, Column column, String declaration, LoadRequest request) {
        Table table = requireNonNull(request.existing()).table();
        Column old = table.column(column.name()).orElseThrow();
        MysqlType stored = MysqlType.of(old).orElseThrow();
        Kind from = old.type().kind();
        Kind to = column.type().kind();
        String name = Sql.name(column.name());
        Matcher rest = Pattern.compile("(?m)^  " + Pattern.quote(name + " " + (stored.is("json") ? "" : stored.base()))
                        + "\\w*(?: CHARACTER SET \\w+)?(?: COLLATE \\w+)?(.*?)(?: CHECK \\(json_valid.*\\))?,?$")
                .matcher(MysqlTable.definition(session, table.name()));
        if (((from.isFloating() || from == Kind.BINARY) && to != from && !to.isFloating()) || !rest.find()) {
            throw new MillraceException(
                    "Column " + column.name() + " of " + table.name() + " must widen to " + column.typeName()
                            + ", which MySQL cannot do exactly. Change it by hand, or use --schema-changes ignore to reject the values that do not fit.");
        }
        String alter = "ALTER TABLE " + Sql.name(table.name());
        String modify = alter + " MODIFY " + name + " " + declaration + rest.group(1);
        if (to != Kind.TEXT || from == Kind.TEXT) {
            return List.of(modify);
        }
        boolean flag =
                stored.base().equals("tinyint(1)") && MysqlType.of(column).isEmpty();
        DataType meant =
                flag ? DataType.of(Kind.BOOLEAN) : stored.scale() == 30 ? DataType.of(Kind.DECIMAL) : old.type();
        String respell = "UPDATE " + Sql.name(table.name()) + " SET " + name + " = "
                + new MysqlDifferences(server).textOf(old.typed(meant, Typing.DECLARED), name);
        // A whole mirror mends whatever differs, except in rows that it keeps as deleted.
        if (request.mode() == Mode.MIRROR
                && !request.hasChanges()
                && request.scope() == null
                && table.column(Deletes.COLUMN).isEmpty()
                && request.deletes() != Deletes.SOFT) {
            return List.of(modify, respell);
        }
        String mark = RESPELLING
                + Integer.toHexString(
                        List.of(table.name().name(), column.name()).hashCode());
        return List.of(
                modify + ", ADD CONSTRAINT " + mark + " CHECK (" + name + " IS NULL OR 1 = 1)",
                respell,
                alter + " DROP CONSTRAINT " + mark);
    }

    static String relaxation(Session session, TableName table, String column) {
        Matcher definition = Pattern.compile(
                        "(?m)^  (" + Pattern.quote(Sql.name(column)) + " (?:[^'\\n]|'[^']*+')*?) NOT NULL(.*?),?$")
                .matcher(MysqlTable.definition(session, table));
        if (!definition.find()) {
            throw new MillraceException("Column " + column + " of " + table + " must allow NULL. Alter it by hand.");
        }
        return "ALTER TABLE " + Sql.name(table) + " MODIFY " + definition.group(1) + " NULL" + definition.group(2);
    }
}
