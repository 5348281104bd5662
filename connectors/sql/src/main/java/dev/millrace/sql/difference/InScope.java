package dev.millrace.sql.difference;

import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.target.Scope;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tells which of a table's rows a filtered mirror is responsible for, by asking the source about their values. */
final class InScope {
    private static final int VALUES_PER_QUESTION = 2000;

    private final Workbench bench;
    private final List<Column> columns;
    private final String table;

    /** Asks about each distinct combination of values among the rows {@code t} that meet a condition. */
    InScope(Workbench bench, Scope scope, String candidates) {
        this.bench = bench;
        columns = scope.columns().stream()
                .map(name -> bench.table().column(name).orElseThrow())
                .toList();
        List<String> tagged = tagged("t");
        List<String> keys = bench.dialect().compact(tagged);
        table = bench.scratch(
                "scope",
                "SELECT row_number() OVER () AS number, found.* FROM (SELECT DISTINCT " + named(tagged, "v") + ", "
                        + named(keys, "k") + " FROM " + bench.relation().sql() + " t WHERE " + candidates + ") found",
                "number",
                "k0");
        Session session = bench.session();
        bench.dialect().prepareSearch(session, bench.stage().scratch("scope"), List.of("number"), List.of("k0"));
        long count = session.number("SELECT count(*) FROM " + table);
        for (long first = 1; first <= count; first += VALUES_PER_QUESTION) {
            String page = " WHERE number >= " + first + " AND number < " + (first + VALUES_PER_QUESTION);
            BitSet inside = scope.test()
                    .apply(session.query("SELECT * FROM " + table + page + " ORDER BY number", this::untagged));
            long base = first;
            String kept =
                    inside.stream().mapToObj(index -> ", " + (base + index)).collect(joining());
            session.execute("DELETE FROM " + table + page + " AND number NOT IN (0" + kept + ")");
        }
    }

    /** A condition for one of the candidates being in scope. */
    String contains(String alias) {
        List<String> keys = bench.dialect().compact(tagged(alias));
        String stored =
                IntStream.range(0, keys.size()).mapToObj(index -> "k" + index).collect(joining(", "));
        return "(" + String.join(", ", keys) + ") IN (SELECT " + stored + " FROM " + table + ")";
    }

    private static String named(List<String> values, String prefix) {
        return IntStream.range(0, values.size())
                .mapToObj(index -> values.get(index) + " AS " + prefix + index)
                .collect(joining(", "));
    }

    void drop() {
        bench.drop(table);
    }

    /** Each value's text after a letter, and NULL as nothing, so that NULLs match. A constant makes at least one column. */
    private List<String> tagged(String alias) {
        List<String> values = new ArrayList<>();
        for (Column column : columns) {
            String value = alias + "." + Sql.name(column.name());
            // Every database reads 0 and 1 as booleans.
            String text = column.type().kind() == Kind.BOOLEAN
                    ? "CASE WHEN " + value + " THEN '1' WHEN NOT " + value + " THEN '0' END"
                    : bench.textOf(alias, column);
            values.add(bench.exactText("coalesce('v' || " + text + ", '')"));
        }
        values.add("0");
        return values;
    }

    private List<@Nullable String> untagged(ResultSet row) throws SQLException {
        List<@Nullable String> values = new ArrayList<>();
        for (int index = 0; index < columns.size(); index++) {
            String text = row.getString(index + 2);
            values.add(text.isEmpty() ? null : text.substring(1));
        }
        return values;
    }
}
