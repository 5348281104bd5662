package dev.millrace.sql.difference;

import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.state.Deletes;
import dev.millrace.sdk.state.Mode;
import dev.millrace.sdk.target.ExistingTable;
import dev.millrace.sdk.target.LoadRequest;
import dev.millrace.sdk.target.Refusal;
import dev.millrace.sdk.target.RepeatedKeys;
import dev.millrace.sdk.target.Staged;
import dev.millrace.sql.jdbc.RefusedException;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What separates one table from its staged rows, and how much of that has been made up. */
final class Difference {
    private final Workbench bench;
    private final Session session;
    private final List<Refusal> refusals = new ArrayList<>();
    // Whether rows may have to be deleted for good. Soft deletes break no constraint, and are simply done last.
    private final boolean mirrors;
    private final @Nullable InScope scope;
    private final long rowsBefore;
    private final @Nullable Surplus surplus;
    private final Changes changes;
    private final Step inserts;
    private final Step updates;
    private final boolean mayDelete;
    private final boolean rejectsMayBeLatest;
    private final boolean hasEarlyRejects;
    private boolean hasDeleted;
    private long deleted;

    /** Compares the two. */
    Difference(Workbench bench, Staged staged, Consumer<String> notices) {
        this.bench = bench;
        mayDelete = staged.mayDelete();
        session = bench.session();
        LoadRequest request = bench.request();
        mirrors = request.mode() == Mode.MIRROR
                && request.deletes() == Deletes.HARD
                && session.any(relation().sql());
        rowsBefore = request.mode() == Mode.MIRROR && !request.hasChanges()
                ? session.number("SELECT count(*) FROM " + relation().sql() + " t WHERE TRUE"
                        + (request.deletes() == Deletes.SOFT ? Stage.andIsLive("t", request) : ""))
                : 0;

        if (isKeyed()) {
            bench.dialect()
                    .prepareSearch(session, bench.stage().name(), bench.key(), List.of(Stage.KEEP, Stage.LOCATOR));
            if (request.hasChanges()) {
                refusals.addAll(Duplicates.settleChanges(bench));
            }
            refusals.addAll(Duplicates.remove(bench, notices));
            requireUniqueTarget();
        }
        rejectsMayBeLatest = isKeyed()
                && mayDelete
                && refusals.isEmpty()
                && request.existing() != null
                && request.mode() != Mode.APPEND;
        hasEarlyRejects = staged.rejected() > 0;
        Set<String> replaceable = request.replaceable();
        if (replaceable != null && isKeyed()) {
            refusals.addAll(OlderRows.protectAllBut(replaceable, bench));
        }
        // Rows are matched first, so that a row which the filter has just let through is never taken for a new one.
        surplus = mirrors && !isKeyed() ? Surplus.of(bench) : null;
        scope = mirrors && request.scope() != null ? new InScope(bench, request.scope(), isUnmatched("t")) : null;
        changes = new Changes(bench, surplus == null ? "TRUE" : surplus.isNew());
        boolean appends = request.mode() == Mode.APPEND;
        if (appends && !request.skipsUpdates()) {
            refusals.addAll(bench.refusals(changes.rows(false, ">= 0"), Refusal.KEY_TAKEN));
        }
        inserts = new Step(bench, changes, true, changes.count(true));
        updates = new Step(bench, changes, false, appends ? 0 : changes.count(false));
        // If every row has met its own in the stage, none is gone, and a second join of the two would only say so.
        hasDeleted = mirrors
                && mayDelete
                && isKeyed()
                && !request.hasChanges()
                && request.repeatedKeys() == RepeatedKeys.IMPOSSIBLE
                && bench.collatedKey().isEmpty()
                && staged.rows() - changes.count(true) == rowsBefore;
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

    Step updates() {
        return updates;
    }

    /**
     * A condition for a row of the table being sure to get other values, once the updates that are left are done.
     *
     * @param unwanted what follows a list of those columns to say that they have values which it must not get
     */
    String movesAway(String alias, List<String> columns, String unwanted) {
        boolean updated = isKeyed()
                && updates.left() > 0
                && updates.canFinishAtOnce()
                && bench.table().columnNames().containsAll(columns);
        return updated
                ? "EXISTS (SELECT 1 FROM " + bench.stage().rows() + " AND " + bench.sameKey("s", alias) + " AND (("
                        + Sql.names("s", columns) + ") " + unwanted + ") IS NOT TRUE)"
                : "FALSE";
    }

    /** Without a key, a refused row could be the new version of any row. */
    boolean deletes() {
        return mirrors && mayDelete && !hasDeleted && (isKeyed() || inserts.left() == 0);
    }

    /** A condition for a row of the table being one that the source no longer has. */
    String isGone(String alias) {
        return isUnmatched(alias) + (scope == null ? "" : " AND " + scope.contains(alias));
    }

    String deleteStatement() {
        return bench.deleteFrom() + " WHERE " + isGone("t");
    }

    void deleted(long rows) {
        deleted += rows - (surplus == null ? 0 : surplus.restore(isGone("t")));
        hasDeleted = true;
    }

    /** Deletes first, which frees unique values. Without a key, that stands only if every new row then goes in. */
    void deleteFirst() {
        if (mirrors && mayDelete && !hasDeleted) {
            session.attempt(() -> {
                long rows = session.execute(deleteStatement());
                if (!isKeyed() && inserts.left() > 0) {
                    inserts.completed(inserts.writeAll());
                }
                deleted(rows);
            });
        }
    }

    /** Rows that swap unique values cannot be updated one by one, so they are written anew or, where that would lose something, parked. */
    void rewriteClashingRows() {
        ExistingTable existing = bench.request().existing();
        boolean whole = existing != null
                && existing.table().columns().stream()
                        .allMatch(column -> column.generated()
                                || bench.table().column(column.name()).isPresent());
        if (updates.onlyClashesLeft() && whole && !relation().cascades()) {
            List<String> statements = List.of(changes.delete(updates.rowsLeft()), changes.insert(updates.rowsLeft()));
            session.attempt(() -> updates.completed(bench.dialect()
                    .executeTogether(session, statements, List.of(relation()))
                    .get(1)));
        } else if (updates.onlyClashesLeft()) {
            session.attempt(this::parkClashingRows);
        }
    }

    /** Gives the rows spare values in one changed column after another, until they can all take their new ones. */
    private void parkClashingRows() {
        Set<String> referenced = relation().references().stream()
                .flatMap(key -> key.parentColumns().stream())
                .collect(Collectors.toSet());
        for (Column column : bench.table().columns()) {
            Optional<String> parking = bench.key().contains(column.name()) || referenced.contains(column.name())
                    ? Optional.empty()
                    : changes.parking(column, updates.rowsLeft());
            if (parking.isPresent()
                    && session.attempt(() -> session.execute(parking.get())) == null
                    && session.attempt(() -> updates.completed(session.execute(updates.rest()))) == null) {
                return;
            }
        }
        throw new RefusedException("the rows still clash", true, RefusedException.UNKNOWN_ROW, null);
    }

    /** Says what was done, and drops the working tables. */
    Reconciliation.Result finish() {
        steps().forEach(step -> refusals.addAll(step.refusals()));
        boolean soft = bench.request().deletes() == Deletes.SOFT;
        if (soft && mayDelete) {
            deleted = bench.markDeleted(isUnmatched("t"));
        }
        boolean held = soft
                ? !mayDelete
                : mirrors && !hasDeleted && session.any(relation().sql() + " t WHERE " + isGone("t"));
        changes.drop();
        if (surplus != null) {
            surplus.drop();
        }
        if (scope != null) {
            scope.drop();
        }
        return new Reconciliation.Result(
                inserts.written() + updates.written(),
                inserts.swallowed() + updates.swallowed(),
                deleted,
                rowsBefore,
                held,
                refusals,
                rejectsMayBeLatest && (hasEarlyRejects || !refusals.isEmpty()) ? OlderRows.find(bench) : Set.of());
    }

    private String isUnmatched(String alias) {
        if (bench.request().hasChanges()) {
            return bench.isAmong(alias, bench.stage().sql() + " d WHERE " + Stage.isDelete("d"));
        }
        return surplus == null
                ? "NOT EXISTS (SELECT 1 FROM " + bench.stage().sql() + " s WHERE " + bench.sameKey("s", alias) + ")"
                : surplus.isOld(alias);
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
}
