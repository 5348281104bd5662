package dev.millrace.sql.mysql.history;

import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.schema.TableName;
import dev.millrace.sql.history.Feed;
import dev.millrace.sql.history.History;
import dev.millrace.sql.history.Trigger;
import dev.millrace.sql.mysql.catalog.Cascade;
import dev.millrace.sql.mysql.catalog.MysqlType;
import dev.millrace.sql.mysql.catalog.Spelling;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * Writes the triggers of one feed. A foreign key's action fires none, so each table whose changes can cascade to the
 * feed's gets triggers too, which look up the rows that are about to be changed.
 */
final class MysqlTriggers {
    /** Unlike AUTO_INCREMENT, it takes no lock that the application's other writes would wait for. */
    private static final String NEXT_ID = "uuid_short() & " + Long.MAX_VALUE;

    // Whatever an ALTER TABLE breaks leaves a note instead of an error. Only lock waits and deadlocks are the
    // application's.
    private static final String BODY = """
            %1$s: BEGIN
            DECLARE EXIT HANDLER FOR 1205, 1213 RESIGNAL;
            DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN DECLARE EXIT HANDLER FOR 1146 BEGIN END; %2$s; END;
            %3$s
            END""";
    private static final int MOST_LOOKUPS = 30;
    private static final int MOST_REPEATS = 4;

    private final Feed feed;
    private final Collection<Cascade> cascades;
    private final String insert;
    private final String unrecorded;

    /** Takes at least the cascades that reach the feed's table. */
    MysqlTriggers(Feed feed, Collection<Cascade> known) {
        this.feed = feed;
        cascades = reaching(feed.table(), known);
        insert = "INSERT INTO " + History.NAME + " (feed, id, " + feed.slots() + ") ";
        unrecorded = "INSERT INTO " + History.NAME + " (feed, id) VALUES (-" + feed.number() + ", " + NEXT_ID + ")";
    }

    /** Those of some cascades that can change a table, in a stable order. */
    static List<Cascade> reaching(TableName table, Collection<Cascade> known) {
        Set<TableName> tables = new HashSet<>(Set.of(table));
        List<Cascade> found;
        do {
            found = known.stream().filter(each -> tables.contains(each.child())).toList();
        } while (tables.addAll(found.stream().map(Cascade::parent).toList()));
        return found.stream().sorted(Comparator.comparing(Cascade::toString)).toList();
    }

    Set<Trigger> all() {
        Set<Trigger> triggers = new HashSet<>();
        String moved = feed.eachKey(
                " OR ",
                (column, slot) -> "NOT (" + Keys.record(column, "OLD") + " <=> " + Keys.record(column, "NEW") + ")");
        add(triggers, "insert", feed.table(), "AFTER INSERT", List.of(record("NEW")));
        add(triggers, "update", feed.table(), "AFTER UPDATE", List.of(record("NEW"), when(moved, record("OLD"))));
        add(triggers, "delete", feed.table(), "AFTER DELETE", List.of(record("OLD")));
        for (TableName parent :
                cascades.stream().map(Cascade::parent).distinct().toList()) {
            String name = Feed.digest(parent.name());
            add(triggers, name + "_delete", parent, "BEFORE DELETE", lookups(parent, true, "OLD"));
            add(triggers, name + "_before", parent, "BEFORE UPDATE", lookups(parent, false, "OLD"));
            if (cascades.stream().anyMatch(this::movesKey)) {
                add(triggers, name + "_after", parent, "AFTER UPDATE", lookups(parent, false, "NEW"));
            }
        }
        return triggers;
    }

    /** The label differs with the key's types, since what was recorded of one cannot be read as another. */
    private void add(Set<Trigger> triggers, String suffix, TableName table, String event, List<String> statements) {
        if (!statements.isEmpty()) {
            String label = "key_"
                    + Feed.digest(feed.eachKey(
                            ",",
                            (column, slot) -> MysqlType.of(column).orElseThrow().declaration()));
            triggers.add(new Trigger(
                    feed.prefix() + "_" + suffix,
                    table,
                    event + " " + BODY.formatted(label, unrecorded, String.join(";\n", statements) + ";")));
        }
    }

    private boolean movesKey(Cascade cascade) {
        return cascade.child().equals(feed.table())
                && cascade.onUpdate() == Cascade.Action.CASCADE
                && !Collections.disjoint(cascade.childColumns(), feed.tracked().key());
    }

    private String record(String row) {
        return insert + "VALUES (" + values(row) + ")";
    }

    private String values(String row) {
        return feed.number() + ", " + NEXT_ID + ", " + feed.eachKey(", ", (column, slot) -> Keys.record(column, row));
    }

    /** A chain of foreign keys down from a trigger's table, and whether the rows at its end are deleted or changed. */
    private record Path(List<Cascade> links, boolean deletes) {
        Cascade last() {
            return links.get(links.size() - 1);
        }
    }

    /** A statement for each way from a parent's row to the feed's. Where a way goes on too far, any row on it is noted. */
    private List<String> lookups(TableName parent, boolean deletes, String row) {
        List<String> statements = new ArrayList<>();
        Deque<Path> paths = new ArrayDeque<>(next(new Path(List.of(), deletes), parent));
        for (int seen = 0; !paths.isEmpty(); seen++) {
            Path path = paths.poll();
            String statement;
            if (seen >= MOST_LOOKUPS || Collections.frequency(path.links(), path.last()) > MOST_REPEATS) {
                statement = when("EXISTS (SELECT 1" + from(path, row) + " LOCK IN SHARE MODE)", unrecorded);
            } else {
                paths.addAll(next(path, path.last().child()));
                if (!path.last().child().equals(feed.table())) {
                    continue;
                }
                statement = lookup(path, row);
            }
            statements.add(deletes ? statement : when(changes(path.links().get(0)), statement));
        }
        return statements;
    }

    private List<Path> next(Path path, TableName end) {
        List<Path> longer = new ArrayList<>();
        for (Cascade link : cascades) {
            Cascade.Action action = path.deletes() ? link.onDelete() : link.onUpdate();
            if (link.parent().equals(end)
                    && action != Cascade.Action.NONE
                    && (path.deletes()
                            || path.links().isEmpty()
                            || !Collections.disjoint(path.last().childColumns(), link.parentColumns()))) {
                longer.add(new Path(
                        Stream.concat(path.links().stream(), Stream.of(link)).toList(),
                        path.deletes() && action == Cascade.Action.CASCADE));
            }
        }
        return longer;
    }

    /**
     * It locks, in order to see rows that are newer than the writer's snapshot. Only an exclusive lock keeps a row on the
     * way from getting another child, but a trigger may not take one in a table that its own statement uses.
     */
    private String lookup(Path path, String row) {
        String select = insert + "SELECT " + values("t" + path.links().size()) + from(path, row);
        String shared = select + " LOCK IN SHARE MODE";
        return path.links().size() == 1
                ? shared
                : "BEGIN DECLARE EXIT HANDLER FOR 1442 " + shared + "; " + select + " FOR UPDATE; END";
    }

    private static String from(Path path, String row) {
        StringJoiner tables = new StringJoiner(" STRAIGHT_JOIN ", " FROM ", "");
        StringJoiner conditions = new StringJoiner(" AND ", " WHERE ", "");
        for (int depth = 1; depth <= path.links().size(); depth++) {
            Cascade link = path.links().get(depth - 1);
            tables.add(Spelling.name(link.child()) + " t" + depth);
            for (int index = 0; index < link.childColumns().size(); index++) {
                conditions.add(
                        "t" + depth + "." + Spelling.name(link.childColumns().get(index)) + " = "
                                + (depth == 1 ? row : "t" + (depth - 1)) + "."
                                + Spelling.name(link.parentColumns().get(index)));
            }
        }
        return tables + conditions.toString();
    }

    /** InnoDB compares bytes, so a change of case cascades too. */
    private static String changes(Cascade link) {
        return link.parentColumns().stream()
                .map(Spelling::name)
                .map(name -> "NOT (OLD." + name + " <=> NEW." + name + " AND " + Keys.bytes("OLD." + name) + " <=> "
                        + Keys.bytes("NEW." + name) + ")")
                .collect(joining(" OR "));
    }

    private static String when(String condition, String statement) {
        return "IF " + condition + " THEN " + statement + "; END IF";
    }
}
