package dev.millrace.sql.jdbc;

import dev.millrace.sdk.connector.Endpoint;
import dev.millrace.sdk.connector.Method;
import dev.millrace.sdk.connector.Option;
import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.Suggestions;
import dev.millrace.sdk.schema.TableName;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Makes a connector's methods from statements.
 *
 * @param connect gives sessions that the call closes
 */
public record SqlMethods(BiFunction<Endpoint, Options, Sessions> connect) {
    private static final Option TABLE =
            new Option("table", Option.Type.TEXT, "Table", "As browse lists it.", true, false, null);

    /** A method that answers with a query's result. */
    public Method query(String name, String help, String sql) {
        return new Method(
                name,
                Method.Kind.QUERY,
                help,
                List.of(),
                call -> with(call.endpoint(), call.options(), session -> reply(session, sql)));
    }

    /** An operation that answers with a statement's result. */
    public Method operation(String name, String help, String sql) {
        return new Method(
                name,
                Method.Kind.OPERATION,
                help,
                List.of(),
                query(name, help, sql).body());
    }

    /**
     * The operation that renews a table's statistics.
     *
     * @param tables a query for the schema and name of each table
     * @param work throws unless it has analysed the table
     */
    public Method analyze(String tables, BiConsumer<Session, TableName> work) {
        return new Method(
                "analyze",
                Method.Kind.OPERATION,
                "Renews a table's statistics, by which its rows are estimated.",
                List.of(TABLE),
                call -> with(call.endpoint(), call.options(), session -> {
                    TableName table = find(
                            call.arguments().text(TABLE).orElseThrow(),
                            session.query(tables, row -> new TableName(row.getString(1), row.getString(2))));
                    work.accept(session, table);
                    return Method.Reply.of("analyzed", table.toString());
                }));
    }

    /** The only value of a query. */
    public String ask(Endpoint endpoint, Options options, String sql) {
        return with(endpoint, options, session -> session.strings(sql).get(0));
    }

    private static TableName find(String typed, List<TableName> tables) {
        return tables.stream()
                .filter(table -> typed.equals(table.toString()) || typed.equals(table.schema() + "." + table.name()))
                .findFirst()
                .orElseThrow(() -> new UsageException("The source has no table " + typed + ". "
                        + Suggestions.forUnknown(
                                typed, tables.stream().map(TableName::toString).toList())));
    }

    private <T> T with(Endpoint endpoint, Options options, Function<Session, T> work) {
        try (Sessions sessions = connect.apply(endpoint, options)) {
            return sessions.with(work);
        }
    }

    private static Method.Reply reply(Session session, String sql) {
        return session.call(connection -> {
            try (Statement statement = Session.plainStatement(connection);
                    ResultSet results = statement.executeQuery(sql)) {
                List<String> columns = new ArrayList<>();
                for (int column = 1; column <= results.getMetaData().getColumnCount(); column++) {
                    columns.add(results.getMetaData().getColumnLabel(column));
                }
                List<List<@Nullable String>> rows = new ArrayList<>();
                while (results.next()) {
                    List<@Nullable String> row = new ArrayList<>();
                    for (int column = 1; column <= columns.size(); column++) {
                        row.add(results.getString(column));
                    }
                    rows.add(row);
                }
                return new Method.Reply(columns, rows);
            }
        });
    }
}
