package dev.millrace.sql.difference;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.connector.Context;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.target.LoadRequest;
import dev.millrace.sdk.target.Staged;
import dev.millrace.sql.jdbc.RefusedException;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes linked tables match their stages, in an order that their foreign keys allow. They must be locked against writers. */
public final class Reconciler implements Reconciliation {
    // Each pass follows a chain of rows that wait for one another in one direction. Real data needs two or three.
    private static final int MAX_PASSES = 20;

    private final Session session;
    private final DifferenceDialect dialect;
    private final Consumer<String> notices;
    private final Map<TableName, Workbench> benches = new LinkedHashMap<>();
    private final Map<TableName, Staged> loads = new HashMap<>();
    private final Deque<Workbench> parentsFirst = new ArrayDeque<>();
    private final Map<TableName, Difference> differences = new LinkedHashMap<>();
    private boolean cyclic;

    private Reconciler(Session session, DifferenceDialect dialect, Consumer<String> notices) {
        this.session = session;
        this.dialect = dialect;
        this.notices = notices;
    }

    /** Makes a reconciler for each publishing session. */
    public static Function<Session, Reconciliation> using(DifferenceDialect dialect, Context context) {
        return session -> new Reconciler(session, dialect, context::notice);
    }

    @Override
    public void add(LoadRequest request, TableName place, Stage stage, Staged staged) {
        TableName name = request.table().name();
        benches.put(name, new Workbench(session, dialect, request, place, stage, dialect.relation(session, place)));
        loads.put(name, staged);
    }

    /**
     * Writes parents before children, and deletes children before parents. Refused rows are tried again for as long as
     * that helps. A table is compared only when its turn comes, since its parents' updates may cascade to it.
     */
    @Override
    public Map<TableName, Result> apply() {
        Set<TableName> seen = new HashSet<>();
        benches.values().forEach(bench -> order(bench, seen));
        if (cyclic) {
            parentsFirst.forEach(this::compare);
            together(List.of(), steps());
        }
        for (Workbench bench : parentsFirst) {
            Difference table = compare(bench);
            if (table.relation().references().isEmpty()) {
                table.deleteFirst();
            }
            table.steps().forEach(Step::run);
        }
        retry();
        deleteLast();
        differences.values().forEach(Difference::rewriteClashingRows);
        retry();
        Map<TableName, Result> results = new HashMap<>();
        differences.forEach((name, table) -> results.put(name, table.finish()));
        return results;
    }

    private void order(Workbench table, Set<TableName> seen) {
        if (!seen.add(table.table().name())) {
            cyclic |= parentsFirst.stream()
                    .noneMatch(each -> each.table().name().equals(table.table().name()));
            return;
        }
        for (Relation.ForeignKey key : table.relation().references()) {
            Workbench child = benches.get(key.child());
            if (child != null && (!key.child().equals(key.parent()) || dialect.checksEachRow())) {
                order(child, seen);
            }
        }
        parentsFirst.push(table);
    }

    private Difference compare(Workbench bench) {
        return differences.computeIfAbsent(
                bench.table().name(), name -> new Difference(bench, requireNonNull(loads.get(name)), notices));
    }

    /** The steps that have rows left. */
    private List<Step> steps() {
        return differences.values().stream()
                .flatMap(table -> table.steps().stream())
                .filter(step -> step.left() > 0)
                .toList();
    }

    private void retry() {
        long before = Long.MAX_VALUE;
        for (int pass = 0; pass < MAX_PASSES; pass++) {
            List<Step> steps = steps();
            long left = steps.stream().mapToLong(Step::left).sum();
            if (left == 0 || left == before) {
                return;
            }
            before = left;
            steps.forEach(Step::run);
        }
    }

    private void deleteLast() {
        List<Difference> childrenFirst = new ArrayList<>(
                differences.values().stream().filter(Difference::deletes).toList());
        Collections.reverse(childrenFirst);
        // A new row may need the unique value of an old one, whose children in turn wait for the new row.
        boolean tangled = !steps().isEmpty()
                && childrenFirst.stream().noneMatch(table -> table.relation().cascades());
        if (childrenFirst.isEmpty() || (tangled && together(childrenFirst, steps()) == null)) {
            return;
        }
        for (List<Difference> tables : cyclic
                ? List.of(childrenFirst)
                : childrenFirst.stream().map(List::of).toList()) {
            tables.forEach(table -> refuseCascade(table, tables));
            RefusedException refusal = together(tables, List.of());
            if (refusal != null) {
                throw cannotDelete(tables.get(0), refusal.getMessage());
            }
        }
    }

    /** Does some deletes and then the rest of some steps, all or none, with foreign keys checked only at the end. */
    private @Nullable RefusedException together(List<Difference> deleting, List<Step> all) {
        List<Step> steps = all.stream().filter(Step::canFinishAtOnce).toList();
        List<String> statements = Stream.concat(
                        deleting.stream().map(Difference::deleteStatement),
                        steps.stream().map(Step::rest))
                .toList();
        return statements.isEmpty()
                ? null
                : session.attempt(() -> {
                    boolean alone = statements.size() == 1 && steps.isEmpty() && !(cyclic && dialect.checksEachRow());
                    Iterator<Long> counts = (alone
                                    ? List.of(session.execute(statements.get(0)))
                                    : dialect.executeTogether(
                                            session,
                                            statements,
                                            benches.values().stream()
                                                    .map(Workbench::relation)
                                                    .toList()))
                            .iterator();
                    deleting.forEach(table -> table.deleted(counts.next()));
                    steps.forEach(step -> step.completed(counts.next()));
                });
    }

    /** Children that were to go have gone, unless they go in the same statement. Any that is left must stay. */
    private void refuseCascade(Difference parent, List<Difference> deleting) {
        for (Relation.ForeignKey key : parent.relation().references()) {
            String stays = deleting.stream()
                    .filter(table -> table.name().equals(key.child()))
                    .map(child -> " AND NOT (" + child.isGone("c") + ")")
                    .collect(joining());
            if (key.cascades()
                    && session.any(Sql.name(key.child()) + " c WHERE (" + Sql.names("c", key.childColumns())
                            + ") IN (SELECT " + Sql.names("t", key.parentColumns()) + " FROM "
                            + parent.relation().sql() + " t WHERE " + parent.isGone("t") + ")" + stays)) {
                throw cannotDelete(
                        parent, "deleting them would cascade to rows of " + key.child() + " that this run must keep");
            }
        }
    }

    private static MillraceException cannotDelete(Difference table, String reason) {
        return new MillraceException(
                "Rows of " + table.name() + " are gone from the source but cannot be deleted: " + reason
                        + ". Nothing was published. Sync the tables that refer to it in the same run, or use --mode merge.");
    }
}
