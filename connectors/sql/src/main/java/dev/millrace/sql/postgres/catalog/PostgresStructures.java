package dev.millrace.sql.postgres.catalog;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.internal.Lists;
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
import dev.millrace.sql.structure.Defaults;
import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads the structure of many tables in a few queries. */
public final class PostgresStructures {
    private static final String COLUMNS = """
            SELECT a.attrelid, a.attname, col_description(a.attrelid, a.attnum),
              CASE WHEN a.attgenerated = '' THEN pg_get_expr(d.adbin, d.adrelid) END, a.attidentity, t.typtype,
              (SELECT 'COLLATE ' || collnamespace::regnamespace || '.' || quote_ident(collname) FROM pg_collation
                WHERE oid = a.attcollation AND oid <> t.typcollation),
              t.typname = 'citext', s.seqrelid, c.relname, s.seqincrement, s.seqcycle
            FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid
            LEFT JOIN pg_attrdef d ON d.adrelid = a.attrelid AND d.adnum = a.attnum
            LEFT JOIN pg_sequence s ON s.seqrelid = CASE
              WHEN a.attidentity <> '' THEN (SELECT objid FROM pg_depend WHERE refclassid = 'pg_class'::regclass AND refobjid = a.attrelid
                AND refobjsubid = a.attnum AND classid = 'pg_class'::regclass AND deptype = 'i' LIMIT 1)
              WHEN pg_get_expr(d.adbin, d.adrelid) ~ '^nextval[(]''([^'']|'''')*''::regclass[)]$' THEN (SELECT refobjid FROM pg_depend
                WHERE classid = 'pg_attrdef'::regclass AND objid = d.oid AND deptype = 'n' AND refclassid = 'pg_class'::regclass LIMIT 1) END
            LEFT JOIN pg_class c ON c.oid = s.seqrelid
            WHERE a.attrelid = ANY (?::oid[]) AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attrelid, a.attnum""";
    // An index is plain if its definition is just what its columns and their directions would give.
    private static final String INDEXES = """
            SELECT i.indrelid, c.relname, CASE WHEN i.indisprimary THEN 'PRIMARY_KEY' WHEN k.oid IS NOT NULL THEN 'UNIQUE_KEY'
                WHEN i.indisunique THEN 'UNIQUE' ELSE 'PLAIN' END,
              p.names, p.descending, i.indexprs IS NULL AND i.indpred IS NULL AND m.amname IN ('btree', 'hash', 'brin'),
              k.condeferrable, k.condeferred, coalesce(nullif(substr(definition, strpos(definition, ' USING ' || m.amname || ' (') + 1), p.plain), '')
            FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid JOIN pg_am m ON m.oid = c.relam
            LEFT JOIN pg_constraint k ON k.conrelid = i.indrelid AND k.conindid = i.indexrelid AND k.contype IN ('p', 'u'),
            pg_get_indexdef(i.indexrelid) definition,
            LATERAL (SELECT array_agg(attname::text ORDER BY place) AS names, array_agg(down ORDER BY place) AS descending,
                'USING btree (' || string_agg(quote_ident(attname) || CASE WHEN down THEN ' DESC' ELSE '' END, ', ' ORDER BY place) || ')' AS plain
              FROM generate_series(0, i.indnkeyatts - 1) place JOIN pg_attribute ON attrelid = i.indrelid AND attnum = i.indkey[place],
              LATERAL (SELECT i.indoption[place] & 1 = 1 AS down) direction) p
            WHERE i.indrelid = ANY (?::oid[]) AND (i.indisvalid OR i.indisprimary) AND NOT i.indisexclusion ORDER BY i.indrelid, c.relname""";
    private static final String CONSTRAINTS =
            "SELECT f.conrelid, f.conname, f.contype, pg_get_constraintdef(f.oid), n.nspname, p.relname, "
                    + CatalogTable.attributeNames("f.conkey", "f.conrelid") + ", "
                    + CatalogTable.attributeNames("f.confkey", "f.confrelid") + """
            , f.confupdtype, f.confdeltype, f.condeferrable, f.condeferred, f.confmatchtype = 'f'
            FROM pg_constraint f LEFT JOIN pg_class p ON p.oid = f.confrelid LEFT JOIN pg_namespace n ON n.oid = p.relnamespace
            WHERE f.conrelid = ANY (?::oid[]) AND f.contype IN ('f', 'c', 'x')
              AND NOT (f.contype = 'f' AND pg_get_constraintdef(f.oid) ~ ' NOT ENFORCED|, PERIOD ')
              AND NOT EXISTS (SELECT FROM pg_constraint whole WHERE whole.oid = f.conparentid AND whole.conrelid = f.conrelid)
            ORDER BY f.conrelid, f.conname""";
    private static final String EXTRAS = """
            WITH t AS (SELECT * FROM pg_class WHERE oid = ANY (?::oid[]))
            SELECT oid, 'comment', obj_description(oid, 'pg_class') FROM t
            UNION ALL SELECT oid, 'partitioning', '' FROM t WHERE relkind = 'p'
            UNION ALL SELECT oid, 'inheritance', '' FROM t WHERE NOT relispartition AND oid IN (SELECT inhrelid FROM pg_inherits)
            UNION ALL SELECT oid, 'row-level security', '' FROM t WHERE relrowsecurity
            UNION ALL SELECT oid, 'storage settings', '' FROM t WHERE reloptions IS NOT NULL OR relpersistence = 'u' OR reltablespace <> 0
            UNION ALL SELECT oid, 'grants', '' FROM t WHERE EXISTS (SELECT FROM aclexplode(relacl) WHERE grantee <> relowner)
            UNION ALL SELECT t.oid, 'trigger', tgname::text FROM t JOIN pg_trigger ON tgrelid = t.oid AND NOT tgisinternal AND NOT starts_with(tgname, '_millrace_')
            UNION ALL SELECT t.oid, 'rule', rulename::text FROM t JOIN pg_rewrite ON ev_class = t.oid
            ORDER BY 1, 2, 3""";
    private static final String OTHERS = """
            SELECT kind, nspname, name FROM (
              SELECT CASE relkind WHEN 'v' THEN 'view' WHEN 'm' THEN 'materialized view' WHEN 'f' THEN 'foreign table' ELSE 'sequence' END,
                relnamespace, relname, tableoid, oid FROM pg_class c
              WHERE relkind IN ('v', 'm', 'f') OR relkind = 'S' AND oid <> ALL (?::oid[]) AND NOT EXISTS (SELECT FROM pg_depend
                WHERE classid = c.tableoid AND objid = c.oid AND deptype IN ('a', 'i'))
              UNION ALL SELECT 'routine', pronamespace, proname, tableoid, oid FROM pg_proc WHERE oid >= 16384 AND NOT starts_with(proname, '_millrace_')
            ) thing (kind, schema, name, class, id) JOIN pg_namespace n ON n.oid = schema
            WHERE nspname <> 'information_schema' AND NOT starts_with(nspname, 'pg_')
              AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = class AND objid = id AND deptype IN ('e', 'i'))
            UNION SELECT 'event trigger', '', evtname FROM pg_event_trigger ORDER BY 1, 2, 3""";
    private static final String CAST = "(?:::[\\w .\"]+(?:\\([\\d,]+\\))?[a-z ]*(?:\\[])*)";
    private static final Pattern CAST_VALUE =
            Pattern.compile("\\(*('(?:[^']++|'')*+'|-?[\\d.]+|NULL)(?:\\)|" + CAST + ")*");
    private static final Pattern CAST_CALL =
            Pattern.compile("\\((?:\\w+\\.)?(\\w+(?:\\(\\d?\\))?)\\)::(date|text|character varying|timestamp)\\b.*");
    private static final int SEQUENCES_PER_QUERY = 200;

    private final Session session;
    private final Map<Long, Structure.Builder> tables = new HashMap<>();
    private final List<Counter> counters = new ArrayList<>();

    private record Counter(long table, String column, boolean always, long sequence, String name, long step) {}

    private PostgresStructures(Session session) {
        this.session = session;
    }

    /** The session must not be in a transaction, which would gather a lock for every sequence. */
    public static Catalog read(Session session, List<CatalogTable> wanted) {
        PostgresStructures reader = new PostgresStructures(session);
        wanted.forEach(table -> reader.tables.put(table.oid(), new Structure.Builder()));
        reader.each(COLUMNS, reader::column);
        reader.each(INDEXES, PostgresStructures::index);
        reader.each(CONSTRAINTS, PostgresStructures::constraint);
        reader.each(EXTRAS, PostgresStructures::extra);
        reader.count();
        return new Catalog(
                wanted.stream()
                        .collect(Collectors.toMap(
                                CatalogTable::name,
                                table -> reader.table(table.oid()).build())),
                session.query(
                        OTHERS,
                        row -> Caveat.notCarried(
                                row.getString(1), new TableName(row.getString(2), row.getString(3)).toString(), ""),
                        array(reader.counters.stream().map(Counter::sequence).toList())));
    }

    private interface RowReader {
        void read(ResultSet row, Structure.Builder table) throws SQLException;
    }

    private void each(String query, RowReader reader) {
        session.query(
                query,
                row -> {
                    reader.read(row, table(row.getLong(1)));
                    return true;
                },
                array(tables.keySet()));
    }

    private Structure.Builder table(long oid) {
        return requireNonNull(tables.get(oid));
    }

    private void column(ResultSet row, Structure.Builder table) throws SQLException {
        String name = row.getString(2);
        String value = row.getString(4);
        table.comment(name, row.getString(3));
        if (row.getLong(9) != 0) {
            counters.add(new Counter(
                    row.getLong(1),
                    name,
                    row.getString(5).equals("a"),
                    row.getLong(9),
                    row.getString(10),
                    row.getLong(11)));
        } else if (value != null) {
            Defaults.parse(withoutCasts(value), value).ifPresent(found -> table.add(name, found));
        }
        if (row.getBoolean(12)) {
            table.add(Caveat.notCarried("cycling of a sequence", name, ""));
        }
        if (row.getString(6).matches("[de]")) {
            table.add(new Clause(row.getString(6).equals("d") ? Clause.Form.DOMAIN : Clause.Form.LABELS, name, ""));
        }
        if (row.getString(7) != null) {
            table.add(new Clause(Clause.Form.COLLATION, name, row.getString(7)));
        }
        if (row.getBoolean(8)) {
            table.add(new Clause(Clause.Form.CASE_BLIND, name, ""));
        }
    }

    private static String withoutCasts(String expression) {
        Matcher value = CAST_VALUE.matcher(expression);
        if (value.matches()) {
            return value.group(1);
        }
        Matcher call = CAST_CALL.matcher(expression);
        if (call.matches()) {
            return call.group(2).equals("date")
                    ? call.group(1).replaceFirst("(?i)^(now\\(\\)|current_timestamp)$", "current_date")
                    : call.group(1);
        }
        return expression.replaceFirst("^\\w+\\.(?=uuid_generate_v4)", "");
    }

    private static void index(ResultSet row, Structure.Builder table) throws SQLException {
        List<Index.Part> parts = new ArrayList<>();
        if (row.getBoolean(6)) {
            Boolean[] descending = (Boolean[]) row.getArray(5).getArray();
            CatalogTable.names(row, 4).forEach(column -> parts.add(new Index.Part(column, descending[parts.size()])));
        }
        table.add(new Index(
                row.getString(2),
                Index.Role.valueOf(row.getString(3)),
                parts,
                Deferral.of(row.getBoolean(7), row.getBoolean(8)),
                row.getString(9)));
    }

    private static void constraint(ResultSet row, Structure.Builder table) throws SQLException {
        String name = row.getString(2);
        String definition = row.getString(4);
        if (!row.getString(3).equals("f")) {
            table.add(new Clause(
                    row.getString(3).equals("c") ? Clause.Form.CHECK : Clause.Form.EXCLUSION, name, definition));
            return;
        }
        boolean partial = definition.matches("(?s).* ON DELETE SET (NULL|DEFAULT) \\(.*");
        if (partial) {
            table.add(Caveat.notCarried("ON DELETE action", name, "it sets only some of the columns"));
        }
        table.add(new ForeignKey(
                name,
                CatalogTable.names(row, 7),
                new TableName(row.getString(5), row.getString(6)),
                CatalogTable.names(row, 8),
                action(row.getString(9)),
                partial ? ForeignKey.Action.NO_ACTION : action(row.getString(10)),
                Deferral.of(row.getBoolean(11), row.getBoolean(12)),
                row.getBoolean(13)));
    }

    private static ForeignKey.Action action(String code) {
        return switch (code) {
            case "r" -> ForeignKey.Action.RESTRICT;
            case "c" -> ForeignKey.Action.CASCADE;
            case "n" -> ForeignKey.Action.SET_NULL;
            case "d" -> ForeignKey.Action.SET_DEFAULT;
            default -> ForeignKey.Action.NO_ACTION;
        };
    }

    private static void extra(ResultSet row, Structure.Builder table) throws SQLException {
        if (row.getString(2).equals("comment")) {
            table.comment(row.getString(3));
        } else {
            table.add(Caveat.notCarried(row.getString(2), row.getString(3), ""));
        }
    }

    /** Reads the counters. Only a sequence itself shows a value that was set and has not been handed out. */
    private void count() {
        Map<Long, Long> uses =
                counters.stream().collect(Collectors.groupingBy(Counter::sequence, Collectors.counting()));
        List<String> queries = uses.isEmpty() ? List.of() : session.strings("""
                SELECT format('SELECT %s, last_value::numeric + is_called::int * %s FROM %s', seqrelid, seqincrement, seqrelid::regclass)
                FROM pg_sequence JOIN pg_class c ON c.oid = seqrelid
                WHERE seqrelid = ANY (?::oid[]) AND has_table_privilege(seqrelid, 'SELECT') AND has_schema_privilege(relnamespace, 'USAGE')""", array(uses.keySet()));
        Map<Long, BigInteger> next = new HashMap<>();
        for (List<String> page : Lists.pages(queries, SEQUENCES_PER_QUERY)) {
            session.query(
                            String.join(" UNION ALL ", page),
                            row -> Map.entry(row.getLong(1), new BigInteger(row.getString(2))))
                    .forEach(counter -> next.put(counter.getKey(), counter.getValue()));
        }
        for (Counter counter : counters) {
            Structure.Builder table = table(counter.table());
            if (!next.containsKey(counter.sequence())) {
                table.add(Caveat.changed(
                        "identity", counter.column(), "goes on from the last row, as its sequence may not be read"));
            }
            if (uses.getOrDefault(counter.sequence(), 0L) > 1) {
                table.add(Caveat.changed("identity", counter.column(), "no longer shares its sequence"));
            }
            table.add(
                    counter.column(),
                    new Identity(
                            counter.always() ? Identity.Form.ALWAYS : Identity.Form.BY_DEFAULT,
                            counter.name(),
                            next.getOrDefault(counter.sequence(), BigInteger.valueOf(Long.signum(counter.step()))),
                            counter.step()));
        }
    }

    private static String array(Collection<Long> oids) {
        return oids.stream().map(String::valueOf).collect(joining(",", "{", "}"));
    }
}
