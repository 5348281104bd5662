package dev.millrace.sql.difference;

import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.state.Mode;
import dev.millrace.sdk.target.ExistingTable;
import dev.millrace.sdk.target.LoadRequest;
import dev.millrace.sdk.target.Outcome;
import dev.millrace.sdk.target.Refusal;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What separates one table from its staged rows, and the statements that close the gap. */
public final class Difference {
    private static final String NUMBER = TableName.RESERVED_PREFIX + "number";
    private static final String IS_NEW = TableName.RESERVED_PREFIX + "new";

    private final Workbench bench;
    private final Session session;
    private final List<Refusal> refusals = new ArrayList<>();
    private final boolean mirrors;
    private final long rowsBefore;
    private final @Nullable String surplus;
    private final String changes;
    private final Step inserts;
    private final Step updates;
    private boolean mayDelete;
    private boolean searchable;
    private long deleted;

    /**
     * Compares the two. The table must be locked against other writers.
     *
     * @param mayDelete false if a rejected row could be any row of the table
     */
    public Difference(
            Session session,
            DifferenceDialect dialect,
            String system,
            LoadRequest request,
            Stage stage,
            boolean mayDelete,
            Consumer<String> notices) {
        this.session = session;
        this.mayDelete = mayDelete;
        bench = new Workbench(
                session,
                dialect,
                request,
                stage,
                dialect.relation(session, request.table().name()));
        mirrors = request.mode() == Mode.MIRROR && session.any(relation().sql());
        if (mirrors) {
            Scopes.check(bench, system);
        }
        rowsBefore = mirrors
                ? session.number("SELECT count(*) FROM " + relation().sql() + " t WHERE " + Scopes.contains(bench, "t"))
                : 0;
        if (isKeyed()) {
            dialect.prepareSearch(session, stage.name(), bench.key());
            refusals.addAll(Duplicates.remove(bench, notices));
            requireUniqueTarget();
        }
        surplus = mirrors && !isKeyed() ? bench.scratch("surplus", Surplus.query(bench)) : null;
        changes = bench.scratch("changes", changesQuery());
        long added = session.number("SELECT count(*) FROM " + changes + " WHERE " + IS_NEW);
        long changed = session.number("SELECT count(*) FROM " + changes) - added;
        if (request.mode() == Mode.APPEND && changed > 0) {
            refusals.addAll(bench.refusals(
                    changes + " s WHERE NOT s." + IS_NEW,
                    "the target has other values under this key, and --mode append changes no row; merge would"));
            changed = 0;
        }
        if (changed > 0) {
            makeSearchable();
        }
        inserts = new Step(
                bench,
                added,
                numbers -> insert("s." + IS_NEW + " AND s." + NUMBER + " " + numbers),
                this::makeSearchable);
        updates = new Step(
                bench, changed, changed == 0 ? UnaryOperator.identity() : updateStatement(), this::makeSearchable);
    }

    TableName name() {
        return bench.table().name();
    }

    Relation relation() {
        return bench.relation();
    }

    boolean isKeyed() {
        return !bench.key().isEmpty();
    }

    /** Inserts go first, so that an update may point at a new row of the same table. */
    List<Step> steps() {
        return List.of(inserts, updates);
    }

    boolean deletes() {
        return mirrors && mayDelete;
    }

    /** Gives up deleting, after deletes that were rolled back. */
    void holdDeletes() {
        mayDelete = false;
        deleted = 0;
    }

    /** A condition for a row of the table being one that the source no longer has. */
    String isGone(String alias) {
        if (surplus != null) {
            return "(" + bench.address(alias) + ") IN (SELECT " + bench.storedAddress() + " FROM " + surplus
                    + " WHERE side < 0)";
        }
        return "NOT EXISTS (SELECT 1 FROM " + bench.stage().sql() + " s WHERE " + bench.sameKey("s", alias) + ") AND "
                + Scopes.contains(bench, alias);
    }

    String deleteStatement() {
        return "DELETE FROM " + relation().sql() + " AS t WHERE " + isGone("t");
    }

    void deleted(long rows) {
        deleted += rows;
    }

    /** Rows that swap unique values cannot be updated one by one, so where nothing else is lost they are written anew. */
    void rewriteClashingRows() {
        ExistingTable existing = bench.request().existing();
        boolean whole = existing != null
                && existing.table().columns().stream()
                        .allMatch(column -> column.generated()
                                || bench.table().column(column.name()).isPresent());
        List<Long> clashing = updates.refused().entrySet().stream()
                .filter(row -> row.getValue().isKeyConflict())
                .map(Map.Entry::getKey)
                .toList();
        if (clashing.size() < 2
                || clashing.size() != updates.left()
                || !whole
                || !relation().references().isEmpty()) {
            return;
        }
        String chosen = "NOT s." + IS_NEW + " AND s." + NUMBER + " IN ("
                + clashing.stream().map(String::valueOf).collect(joining(", ")) + ")";
        session.attempt(() -> {
            session.execute("DELETE FROM " + relation().sql() + " AS t WHERE (" + Sql.names("t", bench.key())
                    + ") IN (SELECT " + Sql.names("s", bench.key()) + " FROM " + changes + " s WHERE " + chosen + ")");
            updates.completed(session.execute(insert(chosen)));
        });
    }

    /** Says what was done, and drops the working tables. */
    public Outcome finish(String identity) {
        for (Step step : steps()) {
            String kind = step.equals(inserts) ? "s." + IS_NEW : "NOT s." + IS_NEW;
            step.refused()
                    .forEach((number, refusal) -> refusals.addAll(bench.refusals(
                            changes + " s WHERE " + kind + " AND s." + NUMBER + " = " + number, refusal.getMessage())));
        }
        boolean held = mirrors && !mayDelete && session.any(relation().sql() + " t WHERE " + isGone("t"));
        Stream.of(changes, surplus).filter(Objects::nonNull).forEach(table -> session.execute("DROP TABLE " + table));
        return new Outcome(inserts.written() + updates.written(), deleted, rowsBefore, held, refusals, identity);
    }

    private void requireUniqueTarget() {
        ExistingTable existing = bench.request().existing();
        boolean enforced = existing == null
                || (!existing.table().key().isEmpty()
                        && bench.key().containsAll(existing.table().key()));
        if (!enforced
                && session.any(relation().sql() + " t WHERE " + bench.sameKey("t", "t") + " GROUP BY "
                        + Sql.names("t", bench.key()) + " HAVING count(*) > 1")) {
            throw new MillraceException(
                    "Table " + name() + " has several rows with the same " + String.join(", ", bench.key())
                            + ", so rows cannot be matched by it. Remove the duplicates, or name a unique key with --key.");
        }
    }

    private String changesQuery() {
        String isNew = "TRUE";
        String from = bench.stage().rows();
        if (isKeyed()) {
            isNew = "t." + Sql.name(bench.key().get(0)) + " IS NULL";
            from = bench.stage().sql() + " s LEFT JOIN " + relation().sql() + " t ON " + bench.sameKey("s", "t")
                    + " WHERE s." + Stage.KEEP + " IS NULL AND (" + isNew + " OR "
                    + bench.differ("s", "t", bench.table().columns()) + ")";
        } else if (surplus != null) {
            from += " AND (" + bench.address("s") + ") IN (SELECT " + bench.storedAddress() + " FROM " + surplus
                    + " WHERE side > 0)";
        }
        return "SELECT " + isNew + " AS " + IS_NEW + ", row_number() OVER ("
                + (isKeyed() ? "PARTITION BY " + isNew : "") + " ORDER BY s." + Stage.LOCATOR + ") - 1 AS " + NUMBER
                + ", s.* FROM " + from;
    }

    private String insert(String condition) {
        return bench.dialect()
                        .insertInto(Sql.name(name()), Sql.names(bench.table().columnNames())) + " SELECT "
                + bench.columns("s") + " FROM " + changes + " s WHERE " + condition;
    }

    private UnaryOperator<String> updateStatement() {
        String matched = " s WHERE NOT s." + IS_NEW + " AND " + bench.sameKey("s", "t");
        // A frozen column is set only if it differs, and then the database says why that cannot be done.
        String assignments = bench.table().columns().stream()
                .filter(column -> !relation().frozen().contains(column.name())
                        || session.any(relation().sql() + " t, " + changes + matched + " AND "
                                + bench.differ("s", "t", List.of(column))))
                .map(column -> Sql.name(column.name()) + " = s." + Sql.name(column.name()))
                .collect(joining(", "));
        return numbers -> bench.dialect().update(relation().sql()) + " AS t SET " + assignments + " FROM " + changes
                + matched + " AND s." + NUMBER + " " + numbers;
    }

    private void makeSearchable() {
        if (!searchable) {
            searchable = true;
            bench.dialect().prepareSearch(session, bench.stage().scratch("changes"), List.of(NUMBER));
        }
    }
}
