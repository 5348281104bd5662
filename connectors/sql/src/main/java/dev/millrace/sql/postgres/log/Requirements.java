package dev.millrace.sql.postgres.log;

import dev.millrace.sdk.change.Tracked;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sql.jdbc.Session;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds what a server, a role and some tables lack for their log to be read, and says how to get it. */
record Requirements(Session session, String name) {
    // One is the flow's own, and another is needed for a moment whenever tables are loaded.
    private static final int SLOTS = 2;

    /**
     * A table, or one of its partitions.
     *
     * @param identity the columns that an update or delete names its row by; null for all
     * @param unpublished the generated columns, from the version on which an identity may not have them
     */
    private record Part(
            String name,
            String kind,
            boolean logged,
            @Nullable List<String> identity,
            boolean owned,
            List<String> unpublished) {}

    List<String> problems(List<Tracked> tables) {
        List<String> problems = new ArrayList<>();
        checkServer(problems);
        Map<TableName, List<Part>> parts = parts(tables);
        tables.forEach(table -> checkTable(table, parts.getOrDefault(table.name(), List.of()), problems));
        Publication publication = new Publication(session, name);
        List<String> repairs =
                publication.repairs(tables.stream().map(Tracked::name).toList());
        if (!repairs.isEmpty()) {
            Set<TableName> members = publication.members().keySet();
            boolean allowed = session.number("""
                    SELECT coalesce((SELECT pg_has_role(pubowner, 'USAGE') FROM pg_publication WHERE pubname = ?),
                      has_database_privilege(current_database(), 'CREATE'))::int""", name) == 1
                    && parts.entrySet().stream()
                            .allMatch(table -> members.contains(table.getKey())
                                    || table.getValue().get(0).owned());
            if (!allowed && !parts.isEmpty()) {
                problems.add(
                        "The source's user may not publish these tables, which takes owning them and CREATE on the database. Have their owner run: "
                                + String.join("; ", repairs));
            }
        }
        return problems;
    }

    private void checkServer(List<String> problems) {
        session.query(
                """
                SELECT pg_is_in_recovery(), current_setting('wal_level'), current_setting('max_wal_senders')::int,
                  current_setting('max_replication_slots')::int, (SELECT count(*) FROM pg_replication_slots WHERE NOT starts_with(slot_name, ?)),
                  rolsuper OR rolreplication OR EXISTS (SELECT FROM pg_roles WHERE rolname = 'rds_replication' AND pg_has_role(oid, 'MEMBER')),
                  quote_ident(rolname)
                FROM pg_roles WHERE rolname = current_user""",
                row -> {
                    if (row.getBoolean(1)) {
                        problems.add("The source is a standby. --changes log needs the primary.");
                    }
                    if (!row.getString(2).equals("logical")) {
                        problems.add(setting("The source's wal_level is " + row.getString(2), "wal_level = logical"));
                    }
                    if (row.getInt(3) == 0) {
                        problems.add(setting("The source allows no replication connection", "max_wal_senders = 10"));
                    }
                    if (row.getInt(4) < row.getInt(5) + SLOTS) {
                        problems.add(setting(
                                "A flow needs " + SLOTS + " replication slots, and others use " + row.getInt(5)
                                        + " of the source's " + row.getInt(4),
                                "max_replication_slots = " + (row.getInt(5) + SLOTS)));
                    }
                    if (!row.getBoolean(6)) {
                        problems.add("The source's user may not read the log. Have a superuser run: ALTER ROLE "
                                + row.getString(7) + " REPLICATION");
                    }
                    return true;
                },
                name);
    }

    private static String setting(String problem, String line) {
        return problem + ". Put this line in postgresql.conf, and restart the server: " + line;
    }

    /** The server refuses the application's own updates of a published table that has no replica identity. */
    private static void checkTable(Tracked table, List<Part> parts, List<String> problems) {
        String without = " Leave it out with --exclude, or use --cursor.";
        for (Part part : parts) {
            List<String> identity = part.identity();
            if (!part.kind().matches("[rp]") || !part.logged()) {
                problems.add(part.name() + " is " + (part.logged() ? "not a table" : "unlogged")
                        + ", so the log does not have its changes." + without);
            } else if (part.kind().equals("p")) {
                if (part.equals(parts.get(0)) && table.table().key().isEmpty()) {
                    problems.add(part.name()
                            + " has partitions and no primary key, so publishing it would break updates of any new partition."
                            + without);
                }
            } else if (part.unpublished().stream().anyMatch(column -> identity == null || identity.contains(column))
                    || (!part.unpublished().isEmpty() && identity != null && !identity.containsAll(table.key()))) {
                problems.add(part.name()
                        + " has generated columns, so publishing it would break its updates unless its replica identity is a key without them."
                        + without);
            } else if (identity != null && !identity.containsAll(table.key())) {
                problems.add("The log would not say which row of " + part.name()
                        + " has changed, since its replica identity lacks " + String.join(", ", table.key())
                        + ". Run: ALTER TABLE " + part.name() + " REPLICA IDENTITY FULL");
            }
        }
        table.request().columns().stream()
                .filter(Column::generated)
                .forEach(
                        column -> problems.add(
                                "Column " + column.name() + " of " + table.name()
                                        + " is generated, and the log does not have its values. Leave it out with --exclude-columns, or use --changes triggers."));
    }

    /** Each table, and then its partitions. */
    private Map<TableName, List<Part>> parts(List<Tracked> tables) {
        Map<TableName, List<Part>> parts = new HashMap<>();
        session.query(
                """
                SELECT schema, name, c.oid::regclass::text, c.relkind, c.relpersistence = 'p',
                  CASE WHEN c.relreplident <> 'f' THEN ARRAY(SELECT attname::text FROM pg_index JOIN pg_attribute ON attrelid = indrelid
                    AND attnum = ANY ((indkey::int2[])[:indnkeyatts - 1]) WHERE indrelid = c.oid AND indimmediate AND indisvalid
                    AND CASE c.relreplident WHEN 'd' THEN indisprimary WHEN 'i' THEN indisreplident END) END,
                  pg_has_role(c.relowner, 'USAGE'),
                  ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = c.oid AND attgenerated <> '' AND NOT attisdropped
                    AND current_setting('server_version_num')::int >= 180000)
                FROM unnest(?::text[], ?::text[]) wanted (schema, name), to_regclass(format('%I.%I', schema, name)) whole,
                  unnest(ARRAY(SELECT whole UNION SELECT relid FROM pg_partition_tree(whole))) part JOIN pg_class c ON c.oid = part
                ORDER BY part <> whole""",
                row -> parts.computeIfAbsent(
                                new TableName(row.getString(1), row.getString(2)), table -> new ArrayList<>())
                        .add(new Part(
                                row.getString(3),
                                row.getString(4),
                                row.getBoolean(5),
                                row.getArray(6) == null
                                        ? null
                                        : List.of((String[]) row.getArray(6).getArray()),
                                row.getBoolean(7),
                                List.of((String[]) row.getArray(8).getArray()))),
                tables.stream().map(table -> table.name().schema()).toArray(String[]::new),
                tables.stream().map(table -> table.name().name()).toArray(String[]::new));
        return parts;
    }
}
