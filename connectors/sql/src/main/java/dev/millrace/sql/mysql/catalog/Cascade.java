package dev.millrace.sql.mysql.catalog;

import dev.millrace.sdk.error.TransientException;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A foreign key that changes its own table's rows when a parent changes. Neither triggers nor the binlog see that. */
public record Cascade(
        TableName child,
        List<String> childColumns,
        TableName parent,
        List<String> parentColumns,
        Action onDelete,
        Action onUpdate) {

    /** What happens to a child. */
    public enum Action {
        NONE,
        /** It is deleted, or takes the new key. */
        CASCADE,
        SET_NULL
    }

    /** Those that can change some tables, also by way of others, which may be in other databases. */
    public static Set<Cascade> reaching(Session session, Collection<TableName> tables) {
        Map<String, Collection<List<MysqlTable.Link>>> bySchema = new HashMap<>();
        Set<Cascade> found = new LinkedHashSet<>();
        Set<TableName> seen = new HashSet<>(tables);
        Deque<TableName> waiting = new ArrayDeque<>(seen);
        while (!waiting.isEmpty()) {
            TableName child = waiting.pop();
            List<List<MysqlTable.Link>> keys =
                    bySchema.computeIfAbsent(child.schema(), schema -> links(session, schema)).stream()
                            .filter(parts -> parts.get(0).child().equals(child))
                            .toList();
            if (keys.isEmpty()) {
                continue;
            }
            String definition = MysqlTable.definition(session, child);
            for (List<MysqlTable.Link> parts : keys) {
                MysqlTable.Link first = parts.get(0);
                String rules = rules(definition, first.constraint());
                Cascade cascade = new Cascade(
                        child,
                        parts.stream().map(MysqlTable.Link::from).toList(),
                        first.parent(),
                        parts.stream().map(MysqlTable.Link::to).toList(),
                        action(rules, "DELETE"),
                        action(rules, "UPDATE"));
                if (cascade.onDelete != Action.NONE || cascade.onUpdate != Action.NONE) {
                    found.add(cascade);
                    if (seen.add(cascade.parent)) {
                        waiting.add(cascade.parent);
                    }
                }
            }
        }
        return found;
    }

    /** The ON DELETE and ON UPDATE of one foreign key in a table's definition. */
    static String rules(String definition, String constraint) {
        Matcher line = Pattern.compile("(?m)^  CONSTRAINT (?:" + Pattern.quote(Spelling.name(constraint)) + "|"
                        + Pattern.quote(Sql.name(constraint)) + ") FOREIGN KEY (?s:.*?)[`\"]\\)((?: ON [A-Z ]+)?),?$")
                .matcher(definition);
        if (!line.find()) {
            throw new TransientException("The foreign key " + constraint + " changed while it was being read.");
        }
        return line.group(1);
    }

    private static Action action(String rules, String event) {
        return rules.contains(event + " CASCADE")
                ? Action.CASCADE
                : rules.contains(event + " SET") ? Action.SET_NULL : Action.NONE;
    }

    private static Collection<List<MysqlTable.Link>> links(Session session, String schema) {
        String where = " WHERE referenced_table_name IS NOT NULL AND table_schema = ";
        return schema.isEmpty()
                ? MysqlTable.links(session, where + "database()")
                : MysqlTable.links(session, where + "?", schema);
    }
}
