package dev.millrace.sql.difference;

import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sql.jdbc.RefusedException;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Applies the differences of linked tables in an order that their foreign keys allow. */
public final class Reconciler {
    // Each pass follows a chain of rows that wait for one another in one direction. Real data needs two or three.
    private static final int MAX_PASSES = 20;

    private final Session session;
    private final DifferenceDialect dialect;
    private final Map<TableName, Difference> byName = new LinkedHashMap<>();
    private final List<Difference> childrenFirst = new ArrayList<>();
    private boolean cyclic;

    public Reconciler(Session session, DifferenceDialect dialect, List<Difference> differences) {
        this.session = session;
        this.dialect = dialect;
        differences.forEach(difference -> byName.put(difference.name(), difference));
        Set<TableName> seen = new HashSet<>();
        differences.forEach(difference -> order(difference, seen));
    }

    /**
     * Writes parents before children, and deletes children before parents. A table that nothing points at deletes
     * first, which frees its unique values. Refused rows are tried again for as long as that helps.
     */
    public void apply() {
        List<Difference> parentsFirst = new ArrayList<>(childrenFirst);
        Collections.reverse(parentsFirst);
        List<Step> steps =
                parentsFirst.stream().flatMap(table -> table.steps().stream()).toList();
        List<Difference> deletingLast = childrenFirst.stream()
                .filter(table -> table.deletes()
                        && table.isKeyed()
                        && !table.relation().references().isEmpty())
                .toList();
        if (cyclic) {
            writeTogether(parentsFirst.stream()
                    .filter(Difference::isKeyed)
                    .flatMap(table -> table.steps().stream())
                    .toList());
        }
        for (Difference table : parentsFirst) {
            if (table.deletes() && !table.isKeyed()) {
                replaceRows(table);
            } else if (table.deletes() && !deletingLast.contains(table)) {
                delete(List.of(table));
            }
            table.steps().forEach(Step::run);
        }
        retry(steps);
        if (cyclic) {
            delete(deletingLast);
        } else {
            deletingLast.forEach(table -> delete(List.of(table)));
        }
        childrenFirst.forEach(Difference::rewriteClashingRows);
        retry(steps);
    }

    private void order(Difference table, Set<TableName> seen) {
        if (!seen.add(table.name())) {
            cyclic |= !childrenFirst.contains(table);
            return;
        }
        for (Relation.Reference reference : table.relation().references()) {
            Difference child = byName.get(reference.child());
            if (child != null && !child.equals(table)) {
                order(child, seen);
            }
        }
        childrenFirst.add(table);
    }

    private void writeTogether(List<Step> all) {
        List<Step> steps = all.stream().filter(step -> step.left() > 0).toList();
        if (steps.size() > 1) {
            session.attempt(() -> {
                List<Long> counts = dialect.executeTogether(
                        session, steps.stream().map(Step::whole).toList());
                IntStream.range(0, steps.size())
                        .forEach(index -> steps.get(index).completed(counts.get(index)));
            });
        }
    }

    /** Without a key, a refused row could be the new version of any row, so either all go in or none is deleted. */
    private void replaceRows(Difference table) {
        Step inserts = table.steps().get(0);
        RefusedException refusal = session.attempt(() -> {
            delete(List.of(table));
            inserts.completed(session.execute(inserts.whole()));
        });
        if (refusal != null) {
            table.holdDeletes();
        }
    }

    private void retry(List<Step> steps) {
        long left = steps.stream().mapToLong(Step::left).sum();
        for (int pass = 0; left > 0 && pass < MAX_PASSES; pass++) {
            long before = left;
            steps.forEach(Step::run);
            left = steps.stream().mapToLong(Step::left).sum();
            if (left == before) {
                return;
            }
        }
    }

    private void delete(List<Difference> tables) {
        if (tables.isEmpty()) {
            return;
        }
        tables.forEach(this::refuseCascade);
        List<String> statements =
                tables.stream().map(Difference::deleteStatement).toList();
        try {
            List<Long> counts = tables.size() == 1
                    ? List.of(session.execute(statements.get(0)))
                    : dialect.executeTogether(session, statements);
            IntStream.range(0, tables.size()).forEach(index -> tables.get(index).deleted(counts.get(index)));
        } catch (RefusedException refusal) {
            throw cannotDelete(tables.get(0), refusal.getMessage());
        }
    }

    private void refuseCascade(Difference parent) {
        for (Relation.Reference reference : parent.relation().references()) {
            Difference child = byName.get(reference.child());
            String stays = child != null && child.deletes() ? " AND NOT (" + child.isGone("c") + ")" : "";
            if (reference.cascades()
                    && session.any(Sql.name(reference.child()) + " c WHERE (" + Sql.names("c", reference.childColumns())
                            + ") IN (SELECT " + Sql.names("t", reference.parentColumns()) + " FROM "
                            + parent.relation().sql()
                            + " t WHERE " + parent.isGone("t") + ")" + stays)) {
                throw cannotDelete(
                        parent,
                        "deleting them would cascade to rows of " + reference.child() + " that this run must keep");
            }
        }
    }

    private static MillraceException cannotDelete(Difference table, String reason) {
        return new MillraceException(
                "Rows of " + table.name() + " are gone from the source but cannot be deleted: " + reason
                        + ". Nothing was published. Sync the tables that refer to it in the same run, or use --mode merge.");
    }
}
