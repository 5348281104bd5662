package dev.millrace.sql.history;

import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.source.SchemaChangedException;
import dev.millrace.sql.jdbc.Session;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Reads a flow's shapes, and remembers the first of each table, which is the one that a run goes by. Threads may share it. */
final class Shapes {
    private final HistoryDialect dialect;
    private final String flow;
    private final Map<TableName, String> first = new ConcurrentHashMap<>();

    Shapes(HistoryDialect dialect, String flow) {
        this.dialect = dialect;
        this.flow = flow;
    }

    /** A shape is a digest of the feed's generation and triggers, a slash, and the table's own shape. */
    Map<TableName, String> read(Session session, List<TableName> tables) {
        Register register = new Register(dialect, session, flow);
        Map<Long, Register.Standing> standings = register.exists() ? register.standings() : Map.of();
        Map<Trigger, String> triggers = dialect.installed(session, Feed.prefix(flow));
        Map<TableName, String> shapes = new HashMap<>(dialect.shapes(session, tables));
        shapes.replaceAll((table, own) -> {
            long feed = Feed.number(flow, table);
            String prefix = Feed.prefix(flow, feed);
            Register.Standing standing = standings.getOrDefault(feed, Register.Standing.UNKNOWN);
            String recording = triggers.entrySet().stream()
                    .filter(entry -> entry.getKey().name().startsWith(prefix))
                    .map(entry -> entry.getKey().table() + " " + entry.getKey().definition() + " " + entry.getValue())
                    .sorted()
                    .collect(joining("\n", standing.generation() + " " + standing.sound() + " ", ""));
            return Feed.digest(recording) + "/" + own;
        });
        shapes.forEach(first::putIfAbsent);
        return shapes;
    }

    /** Throws if any of these tables no longer has its first shape. */
    void requireUnchanged(Session session, List<TableName> tables) {
        Map<TableName, String> now = read(session, tables);
        for (TableName table : tables) {
            if (!now.containsKey(table) || !now.get(table).equals(first.get(table))) {
                throw new SchemaChangedException("Table " + table + " or its triggers have changed.");
            }
        }
    }

    /** Empty unless a table has been recorded without a break since it had an earlier shape, and its rows are as they were. */
    Optional<Map<String, String>> carryOn(Session session, TableName table, String earlier) {
        int own = earlier.indexOf('/') + 1;
        return own > 0 && first.getOrDefault(table, "").startsWith(earlier.substring(0, own))
                ? dialect.carryOn(session, table, earlier.substring(own))
                : Optional.empty();
    }
}
