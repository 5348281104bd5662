package dev.millrace.sql.jdbc;

import java.util.ArrayDeque;
import java.util.Deque;

/** Finds the rows that a database refuses, while writing the others in as few statements as it can. */
public final class Isolation {
    private final Session session;
    private final Range statement;
    private final Listener listener;
    private long window = Long.MAX_VALUE / 4;

    /** Writes the rows from {@code from} up to {@code to}, and returns how many the database says that it wrote. */
    public interface Range {
        long write(long from, long to);
    }

    /** Hears of a refused row, and answers whether to go on. */
    public interface Listener {
        boolean refused(long row, RefusedException refusal);
    }

    /**
     * How far it got.
     *
     * @param next the first row that it has not dealt with
     */
    public record Result(long written, long next) {}

    public Isolation(Session session, Range statement, Listener listener) {
        this.session = session;
        this.statement = statement;
        this.listener = listener;
    }

    /** Writes the rows in order. The window shrinks around a refusal and grows again after it. */
    public Result write(long from, long to) {
        Deque<Suspect> suspects = new ArrayDeque<>();
        long[] count = new long[1];
        long written = 0;
        long at = from;
        while (at < to) {
            Suspect suspect = suspects.peek();
            if (suspect != null && suspect.row() == at) {
                suspects.pop();
                if (!listener.refused(at++, suspect.refusal())) {
                    break;
                }
                continue;
            }
            long start = at;
            long end = Math.min(suspect == null ? to : suspect.row(), start + window);
            RefusedException refusal = session.attempt(() -> count[0] = statement.write(start, end));
            if (refusal == null) {
                written += count[0];
                at = end;
                window = Math.max(Math.min(window, 4 * (end - start)), 2 * (end - start));
            } else if (end - start == 1) {
                suspects.push(new Suspect(start, refusal));
            } else if (!refusal.isKeyConflict() && refusal.row() >= 0 && refusal.row() < end - start) {
                // A clash is not believed like this, since the row that it clashes with may yet be refused.
                suspects.push(new Suspect(start + refusal.row(), refusal));
            } else {
                window = (end - start) / 2;
            }
        }
        return new Result(written, at);
    }

    /** A row that is refused once the rows before it have been written. */
    private record Suspect(long row, RefusedException refusal) {}
}
