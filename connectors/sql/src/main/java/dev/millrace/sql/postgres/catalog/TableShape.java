package dev.millrace.sql.postgres.catalog;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.internal.Digests;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sql.jdbc.Session;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that the catalogue says of a table whose change could alter its rows without a trace in the log or a trigger.
 * Its text is a few digests, each of the columns, labels or partitions up to a number. A later shape can make the same
 * digests again, and so tell what has merely been added.
 */
public final class TableShape {
    private static final String QUERY = """
            WITH whole AS (
              SELECT c.oid, nspname, relname, ARRAY(SELECT c.oid UNION SELECT relid::oid FROM pg_partition_tree(c.oid)) AS parts
              FROM unnest(?::text[], ?::text[]) wanted (schema, name)
              JOIN pg_namespace n ON nspname = schema JOIN pg_class c ON relnamespace = n.oid AND relname = name),
            part AS (SELECT oid AS whole, unnest(parts) AS part FROM whole),
            fact (whole, kind, number, essence, detail, version, harmless, filling) AS (
              SELECT w.oid, 'c', attnum::bigint, attname || ' ' || atttypid, atttypmod || ' ' || attnotnull, a.xmin::text,
                NOT attisdropped AND fillings <= 1, filling
              FROM whole w JOIN pg_attribute a ON attrelid = w.oid AND attnum > 0, LATERAL (
                SELECT count(DISTINCT p.attmissingval::text) AS fillings, min(array_to_string(p.attmissingval, '')) AS filling
                FROM pg_attribute p WHERE p.attrelid = ANY (w.parts) AND p.attname = a.attname AND p.atthasmissing) older
              UNION ALL
              SELECT DISTINCT w.oid, 'l', e.oid::bigint, enumlabel::text, '', '', TRUE, NULL
              FROM whole w JOIN pg_attribute ON attrelid = w.oid JOIN pg_type t ON t.oid = atttypid
              JOIN pg_enum e ON enumtypid IN (t.oid, typelem, typbasetype)
              UNION ALL
              SELECT whole, 'p', part::bigint,
                (SELECT coalesce(max(i.xmin::text), '') FROM pg_inherits i WHERE inhrelid = part),
                relreplident::text || ARRAY(SELECT indexrelid FROM pg_index WHERE indrelid = part AND (indisprimary OR indisreplident) ORDER BY 1)::text,
                relfilenode::text,
                relfilenode IN (0, part) AND EXISTS (SELECT FROM pg_attribute a JOIN pg_attribute own USING (attrelid)
                  WHERE attrelid = part AND a.attnum > 0 AND own.attnum = -1 AND a.xmin = own.xmin AND a.cmin = own.cmin), NULL
              FROM part JOIN pg_class c ON c.oid = part)
            SELECT nspname, relname, kind, number, essence, detail, version, harmless, filling
            FROM fact JOIN whole w ON w.oid = fact.whole ORDER BY kind, number""";

    private final List<Fact> columns = new ArrayList<>();
    private final List<Fact> labels = new ArrayList<>();
    private final List<Fact> parts = new ArrayList<>();

    /**
     * A column, an enum's label, or the table itself or a partition.
     *
     * @param essence what cannot change without changing rows
     * @param detail what can, but has to be planned for
     * @param version a column's last alteration, or a table's file
     * @param harmless whether adding it left the rows known: a column with one value for all older rows, or a partition that was
     *     made as one. Attaching a table touches all its columns, so none is as old as its system columns.
     * @param filling that value, as text
     */
    private record Fact(
            long number,
            String essence,
            String detail,
            String version,
            boolean harmless,
            @Nullable String filling) {}

    private TableShape() {}

    /** The shapes of those tables that exist, from one query that takes no lock on a table without partitions. */
    public static Map<TableName, TableShape> of(Session session, List<TableName> tables) {
        Map<TableName, TableShape> shapes = new HashMap<>();
        session.query(
                QUERY,
                row -> {
                    TableShape shape = shapes.computeIfAbsent(
                            new TableName(row.getString(1), row.getString(2)), name -> new TableShape());
                    List<Fact> facts = switch (row.getString(3)) {
                        case "c" -> shape.columns;
                        case "l" -> shape.labels;
                        default -> shape.parts;
                    };
                    return facts.add(new Fact(
                            row.getLong(4),
                            row.getString(5),
                            row.getString(6),
                            row.getString(7),
                            row.getBoolean(8),
                            row.getString(9)));
                },
                tables.stream().map(TableName::schema).toArray(String[]::new),
                tables.stream().map(TableName::name).toArray(String[]::new));
        return shapes;
    }

    /** Whether a column has this type, and perhaps also this modifier. */
    public boolean hasColumn(String name, long type, OptionalInt modifier) {
        return columns.stream()
                .anyMatch(fact -> fact.essence().equals(name + " " + type)
                        && (modifier.isEmpty() || fact.detail().startsWith(modifier.getAsInt() + " ")));
    }

    /** Whether it keeps its rows in partitions, and so has no file. */
    public boolean isPartitioned() {
        return parts.stream().anyMatch(fact -> fact.version().equals("0"));
    }

    /** The object ids of the table and its partitions. */
    public List<Long> parts() {
        return parts.stream().map(Fact::number).toList();
    }

    /**
     * If the rows that the table had under an earlier text are as they were, the {@link #fillings} of its new columns.
     *
     * @param seesTruncate whether a TRUNCATE is noticed in another way. It looks just like a VACUUM FULL here.
     */
    public Optional<Map<String, String>> since(String earlier, boolean seesTruncate) {
        String[] before = earlier.split("\\.", -1);
        long column = Long.parseLong(before[0]);
        long part = Long.parseLong(before[2]);
        String[] now = text(column, Long.parseLong(before[1]), part).split("\\.", -1);
        List<Fact> newColumns =
                columns.stream().filter(fact -> fact.number() > column).toList();
        boolean altered = !now[4].equals(before[4]) || !newColumns.isEmpty();
        boolean rewritten = !now[5].equals(before[5]);
        boolean known = now[3].equals(before[3])
                // Unlike a published table, a partition may have been unlogged for a while.
                && !(rewritten && (altered || !seesTruncate || isPartitioned()))
                && Stream.concat(newColumns.stream(), parts.stream().filter(fact -> fact.number() > part))
                        .allMatch(Fact::harmless);
        return known ? Optional.of(fillings(newColumns)) : Optional.empty();
    }

    /** The text of the value that a column has in rows from before it was added, where that is not NULL. */
    public Map<String, String> fillings() {
        return fillings(columns);
    }

    private static Map<String, String> fillings(List<Fact> some) {
        return some.stream()
                .filter(fact -> fact.filling() != null)
                .collect(Collectors.toMap(
                        fact -> fact.essence().substring(0, fact.essence().lastIndexOf(' ')),
                        fact -> requireNonNull(fact.filling())));
    }

    /** At most 90 digits, letters and points. */
    @Override
    public String toString() {
        return text(last(columns), last(labels), last(parts));
    }

    private String text(long column, long label, long part) {
        String essence = list(columns, column, Fact::essence)
                + list(labels, label, Fact::essence)
                + list(parts, part, Fact::essence);
        return String.join(
                ".",
                column + "." + label + "." + part,
                digest(essence),
                digest(list(columns, column, Fact::version)),
                digest(list(parts, part, Fact::version)),
                digest(list(columns, column, Fact::detail) + list(parts, part, Fact::detail)));
    }

    private static long last(List<Fact> facts) {
        return facts.isEmpty() ? 0 : facts.get(facts.size() - 1).number();
    }

    private static String list(List<Fact> facts, long upTo, Function<Fact, String> aspect) {
        return facts.stream()
                .filter(fact -> fact.number() <= upTo)
                .map(fact -> fact.number() + " " + aspect.apply(fact) + "\0")
                .collect(joining());
    }

    private static String digest(String text) {
        return Long.toUnsignedString(Digests.numberFor(text), Character.MAX_RADIX);
    }
}
