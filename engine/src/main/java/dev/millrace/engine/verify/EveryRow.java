package dev.millrace.engine.verify;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** Expects the target to have each row as often as the source has. Rows that are left over at both ends are paired. */
final class EveryRow implements RowMatcher {
    private final Findings findings;
    private final Pile equal = new Pile();
    private final Pile missing = new Pile();
    private final Pile extra = new Pile();

    /** Copies of one row. Among equal rows, the target's count against the source's. */
    private static final class Pile {
        @Nullable
        Entry row;

        long copies;
    }

    EveryRow(Findings findings) {
        this.findings = findings;
    }

    @Override
    public void add(Entry row) {
        if (row.hasProblem() && !row.isTarget()) {
            findings.add(Flaw.REJECTED, row, 1);
            return;
        }
        if (equal.row != null && !equal.row.hasValuesOf(row)) {
            settle();
        }
        if (equal.copies == 0) {
            equal.row = row;
        }
        equal.copies += row.isTarget() ? -1 : 1;
    }

    @Override
    public void finish() {
        settle();
        report(missing);
        report(extra);
    }

    private void settle() {
        if (equal.copies == 0) {
            return;
        }
        Pile surplus = equal.copies > 0 ? missing : extra;
        report(surplus);
        surplus.row = equal.row;
        surplus.copies = Math.abs(equal.copies);
        equal.copies = 0;
        long pairs = Math.min(missing.copies, extra.copies);
        if (pairs > 0) {
            findings.differing(requireNonNull(missing.row), requireNonNull(extra.row), pairs);
            missing.copies -= pairs;
            extra.copies -= pairs;
        }
    }

    private void report(Pile pile) {
        Entry row = pile.row;
        if (row == null || pile.copies == 0) {
            return;
        }
        if (row.isTarget()) {
            findings.unmatched(row, pile.copies);
        } else {
            findings.add(Flaw.MISSING, row, pile.copies);
        }
    }
}
