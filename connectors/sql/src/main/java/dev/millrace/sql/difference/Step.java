package dev.millrace.sql.difference;

import dev.millrace.sql.jdbc.Isolation;
import dev.millrace.sql.jdbc.RefusedException;
import dev.millrace.sql.jdbc.Session;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** The inserts or the updates of one table, numbered from 0, with those that the database has refused so far. */
final class Step {
    // Rows that are refused at first may go in later, so more are worth finding than may be rejected in the end.
    private static final long MIN_PATIENCE = 10_000;

    private final Workbench bench;
    private final UnaryOperator<String> statement;
    private final Runnable beforeSearching;
    private final Map<Long, RefusedException> refused = new TreeMap<>();
    private final long size;
    private long next;
    private long written;
    private boolean backwards;

    /**
     * Prepares a step.
     *
     * @param statement makes the SQL for the rows whose number meets a predicate, such as {@code BETWEEN 0 AND 9}
     * @param beforeSearching called when the rows cannot be written all at once
     */
    Step(Workbench bench, long size, UnaryOperator<String> statement, Runnable beforeSearching) {
        this.bench = bench;
        this.size = size;
        this.statement = statement;
        this.beforeSearching = beforeSearching;
    }

    long written() {
        return written;
    }

    /** How many rows are not written yet. */
    long left() {
        return refused.size() + size - next;
    }

    Map<Long, RefusedException> refused() {
        return refused;
    }

    /** The statement for all rows at once. Whoever runs it calls {@link #completed}. */
    String whole() {
        return statement.apply(between(0, size));
    }

    /** Notes that all rows which were left have been written by other means. */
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
            RefusedException refusal = session.attempt(() -> written += session.execute(statement.apply("= " + row)));
            refused.compute(row, (number, earlier) -> refusal);
        }
        long patience = Math.max(MIN_PATIENCE, bench.request().maxRejects());
        if (next == size || refused.size() > patience) {
            return;
        }
        Isolation.Range range = (from, to) -> session.execute(statement.apply(between(from, to)));
        if (next == 0 && session.attempt(() -> completed(range.write(0, size))) == null) {
            return;
        }
        beforeSearching.run();
        Isolation.Result result = new Isolation(session, range, (row, refusal) -> {
                    refused.put(row, refusal);
                    return refused.size() <= patience;
                })
                .write(next, size);
        written += result.written();
        next = result.next();
    }

    private static String between(long from, long to) {
        return "BETWEEN " + from + " AND " + (to - 1);
    }
}
