package dev.millrace.sql.generic.load;

import static dev.millrace.sql.generic.load.StageColumns.LOCATOR;
import static dev.millrace.sql.generic.load.StageColumns.OF_TARGET;

import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.state.Deletes;
import dev.millrace.sdk.state.Mode;
import dev.millrace.sdk.target.LoadRequest;
import dev.millrace.sdk.target.Refusal;
import dev.millrace.sdk.target.Staged;
import dev.millrace.sql.difference.Complaints;
import dev.millrace.sql.difference.Reconciliation;
import dev.millrace.sql.difference.Stage;
import dev.millrace.sql.jdbc.RefusedException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The writing of what separates one table from its staged rows. */
final class TableChange {
    final Bench bench;
    final Links links;
    final Step inserts;
    final Step updates;
    final Step deletes;

    private final Staged staged;
    private final Comparison comparison;
    private final List<Refusal> refusals = new ArrayList<>();
    private final boolean rejectsMayBeLatest;
    private final long rowsBefore;
    private final long stagedRows;
    private long copied;
    private long marked;
    private long uncopied;
    private boolean replaced;

    /** Compares the two. A table without rows is filled at once if it takes them all, and then nothing is left to do. */
    TableChange(Bench bench, Links links, Staged staged, Consumer<String> notices) {
        this.bench = bench;
        this.links = links;
        this.staged = staged;
        LoadRequest request = bench.request;
        boolean keyed = !bench.key.isEmpty();
        if (request.hasChanges()) {
            bench.dropOvertaken();
        }
        if (keyed) {
            refusals.addAll(Repeats.remove(bench, notices));
        }
        rejectsMayBeLatest = keyed
                && staged.mayDelete()
                && refusals.isEmpty()
                && request.existing() != null
                && request.mode() != Mode.APPEND;
        stagedRows = countStage();
        boolean whole = request.mode() == Mode.MIRROR && !request.hasChanges();
        String count = "SELECT COUNT(*) FROM " + bench.table + " t WHERE 1 = 1";
        long rows = whole ? bench.session.number(count) : keyed && bench.session.any(bench.table) ? 1 : 0;
        rowsBefore = !whole
                ? 0
                : request.deletes() == Deletes.SOFT
                        ? bench.session.number(count + Stage.andIsLive("t", request))
                        : rows;
        boolean filled =
                rows == 0 && bench.session.attempt(() -> copied = bench.insert(Bench.IS_ROW, Set.of())) == null;
        uncopied = filled ? stagedRows - copied : 0;
        comparison = filled ? new Comparison(bench) : new Comparison(bench, rows);
        protectOlderRows();
        boolean waits = links.isInCycle();
        inserts = new Step(bench, comparison.added, waits, places -> bench.insert(Bench.at(places), Set.of()));
        updates = new Step(
                bench, comparison.changed, waits, places -> bench.update(places, comparison.differingColumns()));
        deletes = new Step(
                bench, staged.mayDelete() ? (BitSet) comparison.gone.clone() : new BitSet(), waits, bench::delete);
    }

    /** Deletes go first where nothing refers to the table, which frees unique values. */
    void write() {
        if (links.references().isEmpty()) {
            deletes.run();
            replace();
        }
        inserts.run();
        updates.run();
    }

    /** Whether rows without a key are still to be deleted. A refused row could be the new version of any. */
    boolean awaitsReplacing() {
        return !replaced
                && comparison.surplus() > 0
                && staged.mayDelete()
                && inserts.left().isEmpty();
    }

    /**
     * No portable statement deletes one of several rows that have no key, so all are written anew.
     *
     * @return why the database refused that, if it did
     */
    @Nullable
    RefusedException replace() {
        if (comparison.surplus() == 0 || !staged.mayDelete()) {
            return null;
        }
        if (!bench.loadsWholeRows() || links.cascades()) {
            throw new MillraceException("Rows of " + bench.name()
                    + " are gone from the source. Without a key, all its rows would have to be written anew, and "
                    + (links.cascades()
                            ? "that would cascade to other tables"
                            : "would lose the columns that the source lacks")
                    + ". Nothing was published. Name a key with --key.");
        }
        return bench.session.attempt(() -> {
            Batches.run(bench.session, "DELETE FROM " + bench.table);
            uncopied = stagedRows - bench.insert(Bench.IS_ROW, Set.of());
            inserts.completed(inserts.left());
            replaced = true;
        });
    }

    /** Rows that swap unique values cannot be updated one by one, so where nothing else is lost they are written anew. */
    void rewriteClashingRows() {
        BitSet left = updates.left();
        if (left.cardinality() > 1
                && updates.reasons().stream().allMatch(RefusedException::isKeyConflict)
                && bench.loadsWholeRows()
                && !links.cascades()) {
            bench.session.attempt(() -> {
                Bench.inPages(left, bench::delete);
                Bench.inPages(left, page -> uncopied += page.length - bench.insert(Bench.at(page), Set.of()));
                updates.completed(left);
            });
        }
    }

    Reconciliation.Result finish() {
        // Definitions commit, so a run that has been overtaken could have made the stage anew before it was fenced.
        if (countStage() != stagedRows) {
            throw Complaints.stageLost(bench.name());
        }
        if (bench.request.deletes() == Deletes.SOFT) {
            comparison.markGone();
            Bench.inPages(
                    staged.mayDelete() ? comparison.gone : new BitSet(), page -> marked += bench.markDeleted(page));
        }
        refusals.addAll(inserts.refusals());
        refusals.addAll(updates.refusals());
        boolean held = (comparison.surplus() > 0 && !replaced) || (!comparison.gone.isEmpty() && !staged.mayDelete());
        boolean anyRejected = staged.rejected() > 0 || !refusals.isEmpty();
        return new Reconciliation.Result(
                copied + inserts.changed() + updates.changed(),
                uncopied + inserts.swallowed() + updates.swallowed() + survivors(),
                replaced ? comparison.surplus() : deletes.size() + marked,
                rowsBefore,
                held,
                refusals,
                rejectsMayBeLatest && anyRejected ? new Overwritten(bench).find(updates.left()) : Set.of());
    }

    /** A delete may count no row because a cascade has taken it, so the table itself is asked. */
    private long survivors() {
        return deletes.swallowed() == 0
                ? 0
                : bench.session.number(
                        "SELECT COUNT(*) FROM " + bench.joined() + " WHERE s." + LOCATOR + " = " + OF_TARGET);
    }

    /** An append changes no row, and a replay only those that were older than their rejects. */
    private void protectOlderRows() {
        Set<String> replaceable = bench.request.replaceable();
        BitSet kept = bench.request.mode() == Mode.APPEND
                ? (BitSet) comparison.changed.clone()
                : replaceable == null ? new BitSet() : new Overwritten(bench).allBut(replaceable, comparison.changed);
        if (!bench.request.skipsUpdates()) {
            refusals.addAll(bench.refusals(kept, place -> Refusal.KEY_TAKEN));
        }
        comparison.changed.andNot(kept);
    }

    private long countStage() {
        return bench.session.number("SELECT COUNT(*) FROM " + bench.stage + " s WHERE " + Bench.IS_ROW);
    }
}
