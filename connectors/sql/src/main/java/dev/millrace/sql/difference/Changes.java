package dev.millrace.sql.difference;

import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sql.jdbc.RefusedException;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A temporary table of the staged rows that the target lacks or has otherwise, and the statements that apply them. */
final class Changes {
    private static final String NUMBER = TableName.RESERVED_PREFIX + "number";
    private static final String IS_NEW = TableName.RESERVED_PREFIX + "new";
    private static final String STORED_KEY = TableName.RESERVED_PREFIX + "key";

    private final Workbench bench;
    private final Session session;
    private final String table;
    private final long added;
    private final long changed;
    private final List<String> updated;
    private boolean searchable;

    /** Finds them. Without a key every staged row {@code s} that meets {@code keyless} is new. */
    Changes(Workbench bench, String keyless) {
        this.bench = bench;
        session = bench.session();
        table = bench.scratch("changes", query(keyless), NUMBER);
        added = session.number("SELECT count(*) FROM " + table + " WHERE " + IS_NEW);
        changed = session.number("SELECT count(*) FROM " + table) - added;
        updated = changed == 0 ? List.of() : updated();
        if (changed > 0) {
            makeSearchable();
        }
    }

    /** How many rows are new, or else changed. Each kind is numbered from 0. */
    long count(boolean isNew) {
        return isNew ? added : changed;
    }

    /** For a FROM: the rows {@code s} of one kind whose number meets a predicate, such as {@code BETWEEN 0 AND 9}. */
    String rows(boolean isNew, String numbers) {
        return rows(among(isNew, numbers));
    }

    /** The condition that picks those rows. */
    String among(boolean isNew, String numbers) {
        return (isNew ? "" : "NOT ") + "s." + IS_NEW + " AND s." + NUMBER + " " + numbers;
    }

    private String rows(String among) {
        return table + " s WHERE " + among;
    }

    String insert(String among) {
        return bench.insertFrom(rows(among));
    }

    String update(String among) {
        return bench.dialect().update(bench.relation(), updated, table, among + " AND " + matchesStoredKey());
    }

    /** The statement that gives some changed rows a value that no row has or wants, if they are to get another in that column. */
    Optional<String> parking(Column column, String among) {
        Kind kind = column.type().kind();
        String name = Sql.name(column.name());
        boolean spare = kind.isInteger()
                || kind == Kind.TEXT
                || (column.nullable() && kind != Kind.JSON && kind != Kind.NATIVE);
        if (!spare
                || !session.any(bench.relation().sql() + " t, " + rows(among) + " AND " + matchesStoredKey() + " AND "
                        + bench.differ("s", "t", List.of(column)))) {
            return Optional.empty();
        }
        String highest = "SELECT coalesce(max(" + name + "), 0) FROM ";
        String value = column.nullable()
                ? "NULLIF(s." + name + ", s." + name + ")"
                : kind == Kind.TEXT
                        ? "'~' || s." + NUMBER
                        : Math.max(session.number(highest + bench.relation().sql()), session.number(highest + table))
                                + " + 1 + s." + NUMBER;
        return Optional.of(bench.dialect()
                .update(
                        bench.relation(),
                        List.of(column.name()),
                        "(SELECT " + storedKey() + ", " + value + " AS " + name + " FROM " + rows(among) + ")",
                        matchesStoredKey()));
    }

    /** Deletes the old versions of changed rows. */
    String delete(String among) {
        return bench.deleteFrom() + " WHERE (" + Sql.names("t", bench.key()) + ") IN (SELECT " + storedKey() + " FROM "
                + rows(among) + ")";
    }

    /** Refuses written rows that have no parent, where the database would only say so at the commit. */
    void checkDeferredKeys(String among) {
        for (Relation.ForeignKey key : bench.relation().deferred()) {
            String complete = key.childColumns().stream()
                    .map(column -> " AND s." + Sql.name(column) + " IS NOT NULL")
                    .collect(joining());
            if (bench.table().columnNames().containsAll(key.childColumns())
                    && session.any(rows(among) + complete + " AND NOT EXISTS (SELECT 1 FROM " + Sql.name(key.parent())
                            + " p WHERE (" + Sql.names("p", key.parentColumns()) + ") = ("
                            + Sql.names("s", key.childColumns()) + "))")) {
                throw new RefusedException(
                        "no row of " + key.parent() + " matches " + String.join(", ", key.childColumns()));
            }
        }
    }

    void makeSearchable() {
        if (!searchable) {
            searchable = true;
            bench.dialect()
                    .prepareSearch(
                            session,
                            bench.stage().scratch("changes"),
                            List.of(NUMBER),
                            Stream.concat(
                                            Stream.of(IS_NEW),
                                            IntStream.range(0, bench.key().size())
                                                    .mapToObj(index -> STORED_KEY + index))
                                    .toList());
        }
    }

    void drop() {
        bench.drop(table);
    }

    /** A changed row carries the key as the target spells it, since this table does not keep the stage's collations. */
    private String query(String keyless) {
        List<String> key = bench.key();
        if (key.isEmpty()) {
            return "SELECT TRUE AS " + IS_NEW + ", row_number() OVER (ORDER BY s." + Stage.LOCATOR + ") - 1 AS "
                    + NUMBER + ", s.* FROM " + bench.stage().rows() + " AND " + keyless;
        }
        String isNew = "t." + Sql.name(key.get(0)) + " IS NULL";
        String stored = IntStream.range(0, key.size())
                .mapToObj(index -> "t." + Sql.name(key.get(index)) + " AS " + STORED_KEY + index)
                .collect(joining(", "));
        return "SELECT " + isNew + " AS " + IS_NEW + ", row_number() OVER (PARTITION BY " + isNew + " ORDER BY s."
                + Stage.LOCATOR
                + ") - 1 AS " + NUMBER + ", " + stored + ", s.* FROM "
                + bench.stage().sql() + " s LEFT JOIN " + bench.relation().sql()
                + " t ON " + bench.sameKey("s", "t") + " WHERE s." + Stage.KEEP + " IS NULL AND (" + isNew + " OR "
                + bench.differ("s", "t", bench.table().columns()) + ")";
    }

    private String storedKey() {
        return IntStream.range(0, bench.key().size())
                .mapToObj(index -> "s." + STORED_KEY + index)
                .collect(joining(", "));
    }

    private String matchesStoredKey() {
        return "(" + Sql.names("t", bench.key()) + ") = (" + storedKey() + ")";
    }

    /** A frozen column is set only if it differs, and then the database says why that cannot be done. */
    private List<String> updated() {
        return bench.table().columns().stream()
                .filter(column -> !bench.relation().frozen().contains(column.name())
                        || session.any(bench.relation().sql() + " t, " + rows(false, ">= 0") + " AND "
                                + matchesStoredKey() + " AND " + bench.differ("s", "t", List.of(column))))
                .map(Column::name)
                .toList();
    }
}
