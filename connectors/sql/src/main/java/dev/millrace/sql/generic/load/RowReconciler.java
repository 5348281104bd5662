package dev.millrace.sql.generic.load;

import static dev.millrace.sql.generic.load.StageColumns.LOCATOR;
import static dev.millrace.sql.generic.load.StageColumns.OF_TARGET;
import static java.util.Objects.requireNonNull;

import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.target.LoadRequest;
import dev.millrace.sdk.target.Staged;
import dev.millrace.sql.difference.Complaints;
import dev.millrace.sql.difference.ParentsFirst;
import dev.millrace.sql.difference.Reconciliation;
import dev.millrace.sql.difference.Stage;
import dev.millrace.sql.generic.catalog.Metadata;
import dev.millrace.sql.generic.catalog.Reference;
import dev.millrace.sql.generic.catalog.TypeNames;
import dev.millrace.sql.jdbc.RefusedException;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import dev.millrace.sql.state.StateTables;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.ToLongBiFunction;
import java.util.stream.Stream;

/**
 * Makes linked tables match their stages with plain statements, in an order that their foreign keys allow. No portable
 * statement defers a key, so rows that refer to one another are written, and deleted, with NULL in between.
 */
public final class RowReconciler implements Reconciliation {
    // Each pass follows a chain of rows that wait for one another in one direction. Real data needs two or three.
    private static final int MAX_PASSES = 50;

    private final Metadata metadata;
    private final Session session;
    private final TypeNames types;
    private final Consumer<String> notices;
    private final Map<TableName, List<Reference>> references = new LinkedHashMap<>();
    private final Map<TableName, Supplier<TableChange>> pending = new HashMap<>();
    private final Map<TableName, TableChange> changes = new LinkedHashMap<>();

    public RowReconciler(Metadata metadata, TypeNames types, Consumer<String> notices) {
        this.metadata = metadata;
        this.types = types;
        this.notices = notices;
        session = metadata.session();
    }

    @Override
    public void add(LoadRequest request, TableName place, Stage stage, Staged staged) {
        new StateTables(metadata.features().schema()).holdFlowsOf(session, place);
        references.put(place, metadata.exportedKeys(place));
        pending.put(
                place,
                () -> new TableChange(
                        new Bench(metadata, types, request, stage), Links.of(place, references), staged, notices));
    }

    /** A table is compared only when its turn comes, since its parents' updates may cascade to it. */
    @Override
    public Map<TableName, Result> apply() {
        for (TableName table : new ParentsFirst(
                        references.keySet(),
                        parent ->
                                requireNonNull(references.get(parent)).stream().map(Reference::child))
                .order()) {
            TableChange change = requireNonNull(pending.get(table)).get();
            changes.put(table, change);
            change.write();
        }
        List<Step> writes = changes.values().stream()
                .flatMap(change -> Stream.of(change.inserts, change.updates))
                .toList();
        retry(writes);
        if (insertDetached()) {
            retry(writes);
        }
        deleteLast(writes);
        changes.values().forEach(TableChange::rewriteClashingRows);
        retry(writes);
        Map<TableName, Result> results = new HashMap<>();
        changes.forEach((name, change) -> results.put(name, change.finish()));
        return results;
    }

    /** Tries refused rows again for as long as that helps. */
    private static void retry(List<Step> steps) {
        long before = Long.MAX_VALUE;
        for (int pass = 0; pass < MAX_PASSES; pass++) {
            long left = left(steps);
            if (left == 0 || left == before) {
                return;
            }
            before = left;
            steps.forEach(Step::run);
        }
    }

    private static long left(List<Step> steps) {
        return steps.stream().mapToLong(step -> step.left().cardinality()).sum();
    }

    /** Inserts refused rows without their circular keys, and then sets those. If any fails, it starts again without it. */
    private boolean insertDetached() {
        Map<TableChange, BitSet> candidates = new LinkedHashMap<>();
        changes.values().stream()
                .filter(change -> change.links.isInCycle())
                .forEach(change -> candidates.put(change, change.inserts.left()));
        for (int pass = 0;
                pass < MAX_PASSES && candidates.values().stream().anyMatch(rows -> !rows.isEmpty());
                pass++) {
            session.savepoint();
            boolean whole = tryEach(
                            candidates,
                            (change, places) -> change.bench.insert(
                                    Bench.at(places), Set.copyOf(change.links.detachable(change.bench))))
                    && tryEach(candidates, RowReconciler::setCircularKeys);
            if (whole) {
                session.releaseSavepoint();
                candidates.forEach((change, rows) -> change.inserts.completed(rows));
                return true;
            }
            session.rollBackToSavepoint();
        }
        return false;
    }

    /** Runs a statement for some rows of each table, drops those that it does not write, and says whether it wrote all. */
    private static boolean tryEach(Map<TableChange, BitSet> rows, ToLongBiFunction<TableChange, int[]> statement) {
        Map<TableChange, Step> steps = new LinkedHashMap<>();
        rows.forEach((change, places) -> steps.put(
                change,
                new Step(change.bench, (BitSet) places.clone(), true, page -> statement.applyAsLong(change, page))));
        List<Step> all = List.copyOf(steps.values());
        retry(all);
        steps.forEach((change, step) -> requireNonNull(rows.get(change)).andNot(step.left()));
        return all.stream().allMatch(step -> step.changed() == step.size());
    }

    private static long setCircularKeys(TableChange change, int[] places) {
        List<String> columns = change.links.detachable(change.bench);
        return columns.isEmpty() ? places.length : change.bench.update(places, columns);
    }

    private void deleteLast(List<Step> writes) {
        List<TableChange> childrenFirst = new ArrayList<>(changes.values());
        Collections.reverse(childrenFirst);
        List<Step> deletes =
                childrenFirst.stream().map(change -> change.deletes).toList();
        childrenFirst.forEach(this::refuseCascade);
        retry(deletes);
        if (left(deletes) > 0) {
            childrenFirst.forEach(change ->
                    session.attempt(() -> Bench.inPages(change.deletes.left(), page -> setCircularKeys(change, page))));
            // A child may be waiting to move to a new row, which in turn waits for an old row's unique value.
            retry(Stream.concat(deletes.stream(), writes.stream()).toList());
        }
        for (TableChange change : childrenFirst) {
            RefusedException refusal = change.awaitsReplacing()
                    ? change.replace()
                    : change.deletes.reasons().stream().findFirst().orElse(null);
            if (refusal != null) {
                throw Complaints.cannotDelete(change.bench.name(), refusal.getMessage());
            }
        }
    }

    /** Any child of a row that is to go must be going too. */
    private void refuseCascade(TableChange parent) {
        if (parent.deletes.left().isEmpty()) {
            return;
        }
        for (Reference key : parent.links.references()) {
            TableChange child = changes.get(key.child());
            String stays = child == null || child.deletes.size() == 0
                    ? ""
                    : " AND NOT EXISTS (SELECT 1 FROM " + child.bench.stage + " g WHERE "
                            + child.bench.sameKey("g", "c") + " AND g." + LOCATOR + " = " + OF_TARGET + ")";
            if (key.cascades()
                    && session.any(parent.bench.joined() + " JOIN " + Sql.name(key.child()) + " c ON "
                            + Bench.equal("c", key.childColumns(), "t", key.parentColumns()) + " WHERE s." + LOCATOR
                            + " = " + OF_TARGET + stays)) {
                throw Complaints.wouldCascade(parent.bench.name(), key.child());
            }
        }
    }
}
