package dev.millrace.sql.difference;

import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.target.Refusal;
import dev.millrace.sql.jdbc.Isolation;
import dev.millrace.sql.jdbc.RefusedException;
import dev.millrace.sql.jdbc.Session;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The inserts or the updates of one table, with those that the database has refused so far. */
final class Step {
    // Rows that are refused at first may go in later, so more are worth finding than may be rejected in the end.
    private static final long MIN_PATIENCE = 10_000;

    private final Workbench bench;
    private final Changes changes;
    private final boolean inserts;
    private final Map<Long, RefusedException> refused = new TreeMap<>();
    private final long size;
    private long next;
    private long written;
    private boolean backwards;

    Step(Workbench bench, Changes changes, boolean inserts, long size) {
        this.bench = bench;
        this.changes = changes;
        this.inserts = inserts;
        this.size = size;
    }

    long written() {
        return written;
    }

    /** How many rows are not written yet. */
    long left() {
        return refused.size() + size - next;
    }

    /** How many rows the database accepted and yet did not write. */
    long swallowed() {
        return size - left() - written;
    }

    /** Whether several rows are left, and only because they clash with others. */
    boolean onlyClashesLeft() {
        return next == size
                && refused.size() > 1
                && refused.values().stream().allMatch(RefusedException::isKeyConflict);
    }

    /** The condition that picks the rows which are left. */
    String rowsLeft() {
        String listed = refused.keySet().stream().map(String::valueOf).collect(joining(", ", "IN (", ")"));
        return changes.among(inserts, refused.isEmpty() || next < size ? between(next, size) : listed);
    }

    /** Whether {@link #rowsLeft} can name them all. */
    boolean canFinishAtOnce() {
        return refused.isEmpty() || next == size;
    }

    /** The statement for all rows that are left. Whoever runs it calls {@link #completed}. */
    String rest() {
        return statement(rowsLeft());
    }

    /** Notes that all rows which were left have been written. */
    void completed(long rows) {
        written += rows;
        next = size;
        refused.clear();
    }

    /** Tries every row that is left, and keeps those that are refused for another time. */
    void run() {
        Session session = bench.session();
        // By turns in each direction, since a row may wait for its neighbour on either side.
        List<Long> again = new ArrayList<>(refused.keySet());
        backwards = !again.isEmpty() && !backwards;
        if (backwards) {
            Collections.reverse(again);
        }
        for (long row : again) {
            RefusedException refusal = session.attempt(() -> written += write(row, row + 1));
            refused.compute(row, (number, earlier) -> refusal);
        }
        long patience = Math.max(MIN_PATIENCE, bench.request().maxRejects());
        if (next == size
                || refused.size() > patience
                || (next == 0 && session.attempt(() -> completed(writeAll())) == null)) {
            return;
        }
        changes.makeSearchable();
        Isolation.Result result = new Isolation(session, this::write, (row, refusal) -> {
                    refused.put(row, refusal);
                    return refused.size() <= patience;
                })
                .write(next, size);
        written += result.written();
        next = result.next();
    }

    /** Writes all rows at once, before any has been tried. */
    long writeAll() {
        return write(0, size);
    }

    List<Refusal> refusals() {
        return refused.entrySet().stream()
                .flatMap(row ->
                        bench
                                .refusals(
                                        changes.rows(inserts, "= " + row.getKey()),
                                        row.getValue().getMessage())
                                .stream())
                .toList();
    }

    private long write(long from, long to) {
        String rows = changes.among(inserts, between(from, to));
        long count = bench.session().execute(statement(rows));
        changes.checkDeferredKeys(rows);
        return count;
    }

    private String statement(String rows) {
        return inserts ? changes.insert(rows) : changes.update(rows);
    }

    private static String between(long from, long to) {
        return "BETWEEN " + from + " AND " + (to - 1);
    }
}
