package dev.millrace.sql.sqlite;

import static java.util.stream.Collectors.joining;

import dev.millrace.sql.history.Feed;
import dev.millrace.sql.history.History;
import dev.millrace.sql.history.Trigger;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes the triggers of one feed. */
final class SqliteTriggers {
    private final Session session;
    private final Feed feed;
    private final String table;
    private final String insert;

    SqliteTriggers(Session session, Feed feed) {
        this.session = session;
        this.feed = feed;
        table = Sql.name(feed.table());
        insert = "INSERT INTO " + History.NAME + " (feed, " + feed.slots() + ") SELECT " + feed.number() + ", ";
    }

    Set<Trigger> all() {
        Set<Trigger> triggers = new HashSet<>(List.of(
                trigger("insert", "AFTER INSERT", Stream.of(key("NEW."))),
                trigger("update", "AFTER UPDATE", Stream.of(key("NEW."), key("OLD.") + " WHERE " + differs("NEW."))),
                trigger("delete", "AFTER DELETE", Stream.of(key("OLD.")))));
        // OR REPLACE deletes the rows that are in its way without firing their triggers.
        List<String> victims = clashes().stream()
                .map(clash -> key("") + " FROM " + table + " WHERE " + clash)
                .toList();
        if (!victims.isEmpty()) {
            triggers.add(trigger("insert_over", "BEFORE INSERT", victims.stream()));
            triggers.add(trigger(
                    "update_over", "BEFORE UPDATE", victims.stream().map(rows -> rows + " AND (" + differs("") + ")")));
        }
        return triggers;
    }

    private Trigger trigger(String suffix, String event, Stream<String> keys) {
        String name = feed.prefix() + "_" + suffix;
        return new Trigger(
                name,
                feed.table(),
                "CREATE TRIGGER " + name + " " + event + " ON " + table
                        + keys.map(rows -> insert + rows + ";").collect(joining(" ", " BEGIN ", " END")));
    }

    private String key(String row) {
        return feed.eachKey(", ", (column, slot) -> row + Sql.name(column.name()));
    }

    private String differs(String row) {
        return feed.eachKey(
                " OR ",
                (column, slot) ->
                        row + Sql.name(column.name()) + " IS NOT OLD." + Sql.name(column.name()) + " COLLATE BINARY");
    }

    /** For each unique index under which a new row can replace one with another key, a condition that finds that row. */
    private List<String> clashes() {
        List<SqliteCatalog.Declared> columns = SqliteCatalog.columns(session, feed.table());
        List<String> clashes = new ArrayList<>();
        for (UniqueIndex index : UniqueIndex.of(session, feed.table())) {
            Set<String> exact = index.parts().stream()
                    .filter(part -> part.isColumn() && part.collation().equalsIgnoreCase("BINARY"))
                    .map(UniqueIndex.Part::text)
                    .collect(Collectors.toSet());
            if (!exact.containsAll(feed.tracked().key())) {
                clashes.add(
                        index.parts().stream().map(part -> clash(part, columns)).collect(joining(" AND "))
                                + (index.condition().isEmpty() ? "" : " AND (" + index.condition() + ")"));
            }
        }
        return clashes;
    }

    private static String clash(UniqueIndex.Part part, List<SqliteCatalog.Declared> columns) {
        String collation = " COLLATE " + Sql.name(part.collation());
        if (part.isColumn()) {
            return Sql.name(part.text()) + collation + " = NEW." + Sql.name(part.text());
        }
        String newRow = columns.stream()
                .map(SqliteCatalog.Declared::name)
                .filter(name -> mentions(part.text(), name))
                .map(name -> ", NEW." + Sql.name(name) + " AS " + Sql.name(name))
                .collect(joining());
        return "(" + part.text() + ")" + collation + " = (SELECT " + part.text() + " FROM (SELECT 0" + newRow + "))";
    }

    private static boolean mentions(String sql, String column) {
        return Tokens.of(sql).stream()
                .anyMatch(token -> token.startsWith("(")
                        ? mentions(token.substring(1, token.length() - 1), column)
                        : Tokens.unquote(token).equalsIgnoreCase(column));
    }
}
