package dev.millrace.sql.difference;

import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.schema.Typing;
import dev.millrace.sdk.target.LoadRequest;
import dev.millrace.sdk.target.Refusal;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One table's stage and target inside the publishing transaction, with the SQL that all the steps share. */
record Workbench(Session session, DifferenceDialect dialect, LoadRequest request, Stage stage, Relation relation) {

    Table table() {
        return request.table();
    }

    List<String> key() {
        return table().key();
    }

    String columns(String alias) {
        return Sql.names(alias, table().columnNames());
    }

    /** The stage's column goes first, because SQLite takes the collation from the left. */
    String sameKey(String staged, String stored) {
        return key().stream()
                .map(column -> staged + "." + Sql.name(column) + " = " + stored + "." + Sql.name(column))
                .collect(joining(" AND "));
    }

    List<String> identities(String alias, List<Column> columns) {
        return columns.stream()
                .flatMap(column -> dialect.identityOf(column, alias + "." + Sql.name(column.name())).stream())
                .toList();
    }

    /** Text that is compared byte by byte. */
    String exactText(String text) {
        return dialect.identityOf(new Column("", DataType.TEXT, Typing.DECLARED), "(" + text + ")")
                .get(0);
    }

    String differ(String left, String right, List<Column> columns) {
        return "(" + String.join(", ", identities(left, columns)) + ") IS DISTINCT FROM ("
                + String.join(", ", identities(right, columns)) + ")";
    }

    String address(String alias) {
        return dialect.rowAddress().stream().map(part -> alias + "." + part).collect(joining(", "));
    }

    /** A row's address as columns of a result, under the names that {@link #storedAddress} gives. */
    String addressAsColumns(String alias) {
        return dialect.rowAddress().stream()
                .map(part -> alias + "." + part + " AS at_" + part)
                .collect(joining(", "));
    }

    String storedAddress() {
        return dialect.rowAddress().stream().map(part -> "at_" + part).collect(joining(", "));
    }

    /** Makes a temporary table from a query, and returns its name. */
    String scratch(String purpose, String query) {
        String name = Sql.name(stage.scratch(purpose));
        session.execute("CREATE TEMPORARY TABLE " + name + " AS " + query);
        return name;
    }

    /** Turns the rows {@code s} of a FROM into refusals, but no more than it takes to fail the load. */
    List<Refusal> refusals(String from, String reason) {
        String values = table().columnNames().stream()
                .map(column -> dialect.textOf("s." + Sql.name(column)))
                .collect(joining(", "));
        long limit = Math.min(request.maxRejects(), Long.MAX_VALUE - 1) + 1;
        return session.query(
                "SELECT coalesce(s." + Stage.LOCATOR + ", -1), " + values + " FROM " + from + " LIMIT " + limit,
                row -> {
                    List<@Nullable String> texts = new ArrayList<>();
                    for (int index = 0; index < table().columns().size(); index++) {
                        texts.add(row.getString(index + 2));
                    }
                    return new Refusal(row.getLong(1), texts, reason);
                });
    }
}
