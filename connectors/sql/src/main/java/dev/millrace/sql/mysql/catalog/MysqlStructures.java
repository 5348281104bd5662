package dev.millrace.sql.mysql.catalog;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.structure.Catalog;
import dev.millrace.sdk.structure.Caveat;
import dev.millrace.sdk.structure.Clause;
import dev.millrace.sdk.structure.Deferral;
import dev.millrace.sdk.structure.ForeignKey;
import dev.millrace.sdk.structure.Identity;
import dev.millrace.sdk.structure.Index;
import dev.millrace.sdk.structure.Structure;
import dev.millrace.sql.jdbc.Session;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the structure of many tables in a few queries. */
public final class MysqlStructures {
    private static final String HERE = " WHERE table_schema = database()";
    private static final Pattern ON_UPDATE = Pattern.compile("(?i)on update (current_timestamp(\\(\\d?\\))?)");

    private final Session session;
    private final Server server;
    private final Map<String, Structure.Builder> tables = new HashMap<>();
    private final Map<String, BigInteger> counters = new HashMap<>();
    private final Map<List<String>, MysqlType> types = new HashMap<>();
    private final List<Caveat> others = new ArrayList<>();

    private record Attribute(
            String table,
            String name,
            MysqlType type,
            @Nullable String value,
            String extra,
            String comment) {}

    /** One column of an index, or with an expression none. */
    private record Part(
            String table,
            String index,
            boolean unique,
            @Nullable String column,
            String sql,
            int prefix,
            boolean descending,
            String method) {}

    private MysqlStructures(Session session, Server server) {
        this.session = session;
        this.server = server;
    }

    public static Catalog read(Session session, Server server, Set<TableName> wanted) {
        MysqlStructures reader = new MysqlStructures(session, server);
        // The catalogue spells SQL by the session's mode, and times in its zone.
        session.execute(
                "SET @millrace_mode = @@sql_mode, @millrace_zone = @@time_zone, sql_mode = '', time_zone = '+00:00'");
        try {
            reader.readTables(wanted);
            reader.readColumns();
            reader.readIndexes();
            reader.readForeignKeys();
            reader.readChecks();
            reader.readPrograms();
        } finally {
            session.execute("SET sql_mode = @millrace_mode, time_zone = @millrace_zone");
        }
        Map<TableName, Structure> structures = new HashMap<>();
        reader.tables.forEach((name, table) -> structures.put(TableName.of(name), table.build()));
        return new Catalog(structures, reader.others);
    }

    private void readTables(Set<TableName> wanted) {
        session.query(
                "SELECT table_name, lower(table_type), table_comment, ifnull(auto_increment, 1), create_options LIKE '%partitioned%'"
                        + " FROM information_schema.tables" + HERE + " ORDER BY 1",
                row -> {
                    String name = row.getString(1);
                    String type = row.getString(2);
                    if (type.equals("view") || type.equals("sequence")) {
                        others.add(Caveat.notCarried(type, name, ""));
                    } else if (wanted.contains(TableName.of(name))) {
                        Structure.Builder table = tables.computeIfAbsent(name, unseen -> new Structure.Builder());
                        table.comment(row.getString(3));
                        counters.put(name, new BigInteger(row.getString(4)));
                        if (row.getBoolean(5)) {
                            table.add(Caveat.notCarried("partitioning", "", ""));
                        }
                        if (type.equals("system versioned")) {
                            table.add(Caveat.notCarried("history", "", ""));
                        }
                    }
                    return name;
                });
    }

    private void readColumns() {
        List<Attribute> columns = session.query(
                "SELECT table_name, column_name, " + MysqlTable.DECLARATION
                        + ", column_default, extra, column_comment FROM information_schema.columns" + HERE
                        + " ORDER BY ordinal_position",
                row -> new Attribute(
                        row.getString(1),
                        row.getString(2),
                        MysqlType.parse(row.getString(3)),
                        row.getString(4),
                        Objects.requireNonNullElse(row.getString(5), ""),
                        row.getString(6)));
        columns.forEach(column -> into(column.table(), table -> readColumn(column, table)));
    }

    private void readColumn(Attribute column, Structure.Builder table) {
        String name = column.name();
        MysqlType type = column.type();
        types.put(List.of(column.table(), name), type);
        table.comment(name, column.comment());
        if (column.extra().contains("auto_increment")) {
            table.add(
                    name,
                    new Identity(
                            Identity.Form.BY_DEFAULT, "", counters.getOrDefault(column.table(), BigInteger.ONE), 1));
        } else if (column.value() != null) {
            new MysqlDefault(session, server, column.table(), name, type)
                    .read(column.value(), column.extra().contains("DEFAULT_GENERATED"), table);
        }
        Matcher onUpdate = ON_UPDATE.matcher(column.extra());
        if (onUpdate.find()) {
            table.add(new Clause(Clause.Form.ON_UPDATE, name, "ON UPDATE " + onUpdate.group(1)));
        }
        if (column.extra().contains("INVISIBLE")) {
            table.add(Caveat.notCarried("invisibility", name, ""));
        }
        if (type.is("enum", "set")) {
            table.add(new Clause(Clause.Form.LABELS, name, ""));
        } else if (type.collation().endsWith("_ci")) {
            table.add(new Clause(Clause.Form.CASE_BLIND, name, ""));
        } else if (type.isUnsigned()) {
            table.add(new Clause(Clause.Form.UNSIGNED, name, ""));
        }
    }

    private void readIndexes() {
        Collection<List<Part>> indexes = session
                .query(
                        "SELECT table_name, index_name, NOT non_unique, column_name, "
                                + (server.mariaDb() ? "NULL" : "expression")
                                + ", sub_part, collation <=> 'D', index_type FROM information_schema.statistics"
                                + HERE + " ORDER BY index_name, seq_in_index",
                        row -> new Part(
                                row.getString(1),
                                row.getString(2),
                                row.getBoolean(3),
                                row.getString(4),
                                row.getString(4) == null
                                        ? "(" + expression(server, row.getString(5)) + ")"
                                        : Spelling.name(row.getString(4)),
                                row.getString(8).equals("SPATIAL") ? 0 : row.getInt(6),
                                row.getBoolean(7),
                                row.getString(8)))
                .stream()
                // The end of a row's life is in the keys of a table that keeps its history, but not among its columns.
                .filter(part -> part.column() == null || types.containsKey(List.of(part.table(), part.column())))
                .collect(Collectors.groupingBy(
                        part -> List.of(part.table(), part.index()), LinkedHashMap::new, Collectors.toList()))
                .values();
        indexes.forEach(parts -> into(parts.get(0).table(), table -> table.add(index(parts))));
    }

    private Index index(List<Part> parts) {
        Part first = parts.get(0);
        boolean special = first.method().matches("FULLTEXT|SPATIAL");
        boolean computed = parts.stream().anyMatch(part -> part.column() == null);
        boolean onLong = !computed
                && parts.stream()
                        .anyMatch(part -> requireNonNull(
                                        types.get(List.of(part.table(), requireNonNull(part.column()))))
                                .isLong());
        // Elsewhere an index takes whole values, and would refuse a long one.
        List<Index.Part> nearest = special || computed || (onLong && !first.unique())
                ? List.of()
                : parts.stream()
                        .map(part -> new Index.Part(requireNonNull(part.column()), part.descending()))
                        .toList();
        if (first.index().equals("PRIMARY")) {
            return new Index("", Index.Role.PRIMARY_KEY, nearest);
        }
        boolean plain = !special && !computed && !onLong && parts.stream().allMatch(part -> part.prefix() == 0);
        String sql = parts.stream()
                .map(part -> part.sql()
                        + (part.prefix() > 0 ? "(" + part.prefix() + ")" : "")
                        + (part.descending() ? " DESC" : ""))
                .collect(joining(", ", special ? first.method() + " (" : "(", ")"));
        return new Index(
                first.index(),
                first.unique() ? Index.Role.UNIQUE_KEY : Index.Role.PLAIN,
                nearest,
                Deferral.NONE,
                plain ? "" : sql);
    }

    private void readForeignKeys() {
        Map<TableName, String> definitions = new HashMap<>();
        for (List<MysqlTable.Link> parts : MysqlTable.links(session, HERE + " AND referenced_table_name IS NOT NULL")) {
            MysqlTable.Link first = parts.get(0);
            into(first.child().name(), table -> {
                String definition =
                        definitions.computeIfAbsent(first.child(), child -> MysqlTable.definition(session, child));
                String actions = Cascade.rules(definition, first.constraint());
                table.add(new ForeignKey(
                        first.constraint(),
                        parts.stream().map(MysqlTable.Link::from).toList(),
                        first.parent(),
                        parts.stream().map(MysqlTable.Link::to).toList(),
                        action(actions, "UPDATE"),
                        action(actions, "DELETE"),
                        Deferral.NONE,
                        false));
            });
        }
    }

    /** RESTRICT is what MySQL calls the default. */
    private static ForeignKey.Action action(String actions, String event) {
        return Stream.of(ForeignKey.Action.CASCADE, ForeignKey.Action.SET_NULL)
                .filter(action -> actions.contains("ON " + event + " " + action.words()))
                .findFirst()
                .orElse(ForeignKey.Action.NO_ACTION);
    }

    private void readChecks() {
        String query = server.mariaDb()
                ? "SELECT table_name, constraint_name, check_clause, '' FROM information_schema.check_constraints"
                : "SELECT table_name, constraint_name, check_clause, if(enforced = 'YES', '', ' NOT ENFORCED')"
                        + " FROM information_schema.check_constraints JOIN information_schema.table_constraints USING (constraint_schema, constraint_name)";
        session.query(query + " WHERE constraint_schema = database() ORDER BY 2", row -> {
            String name = row.getString(2);
            String condition = expression(server, row.getString(3));
            Clause check = new Clause(Clause.Form.CHECK, name, "CHECK (" + condition + ")" + row.getString(4));
            // MariaDB's JSON type is such a check.
            MysqlType own = types.get(List.of(row.getString(1), name));
            boolean json =
                    own != null && own.is("longtext") && condition.equals("json_valid(" + Spelling.name(name) + ")");
            if (!json && !name.startsWith(TableName.RESERVED_PREFIX)) {
                into(row.getString(1), table -> table.add(check));
            }
            return name;
        });
    }

    private void readPrograms() {
        session.query(
                        "SELECT event_object_table, trigger_name FROM information_schema.triggers WHERE trigger_schema = database() AND locate('_millrace_', trigger_name) <> 1 ORDER BY 2",
                        row -> Map.entry(row.getString(1), Caveat.notCarried("trigger", row.getString(2), "")))
                .forEach(trigger -> into(trigger.getKey(), table -> table.add(trigger.getValue())));
        others.addAll(session.query("""
                SELECT 'routine', routine_name FROM information_schema.routines WHERE routine_schema = database()
                UNION SELECT 'event', event_name FROM information_schema.events WHERE event_schema = database() ORDER BY 1, 2""", row -> Caveat.notCarried(row.getString(1), row.getString(2), "")));
    }

    /** An expression as SQL. MySQL's catalogue escapes it once more. */
    static String expression(Server server, String stored) {
        return server.mariaDb() ? stored : stored.replaceAll("\\\\(['\\\\])", "$1");
    }

    private void into(String table, Consumer<Structure.Builder> work) {
        Optional.ofNullable(tables.get(table)).ifPresent(work);
    }
}
