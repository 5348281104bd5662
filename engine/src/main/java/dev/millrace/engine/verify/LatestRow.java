package dev.millrace.engine.verify;

import org.jspecify.annotations.Nullable;

/** Expects the target to have one row for a key: the source's last that is not rejected. */
final class LatestRow implements RowMatcher {
    private final Findings findings;
    private @Nullable Entry latest;
    private @Nullable Entry held;
    private long heldCopies;
    private boolean rejected;

    LatestRow(Findings findings) {
        this.findings = findings;
    }

    @Override
    public void add(Entry row) {
        if (row.isTarget()) {
            addTarget(row);
        } else if (row.hasProblem()) {
            findings.add(Flaw.REJECTED, row, 1);
            rejected = row.hasWholeKey();
        } else if (latest == null) {
            latest = row;
        } else if (row.locator() > latest.locator()) {
            findings.repeated(latest);
            latest = row;
        } else {
            findings.repeated(row);
        }
    }

    @Override
    public void finish() {
        if (latest != null && held == null) {
            findings.add(Flaw.MISSING, latest, 1);
        } else if (latest != null && held != null && !latest.hasValuesOf(held)) {
            findings.differing(latest, held, 1);
        }
        if (held != null && heldCopies > 1) {
            findings.add(Flaw.DUPLICATE, held, heldCopies - 1);
        }
    }

    /** A sync keeps the row of a key that was rejected, so that row is not extra. */
    private void addTarget(Entry row) {
        if (latest == null && !rejected) {
            findings.unmatched(row, 1);
            return;
        }
        heldCopies++;
        if (held == null || (latest != null && latest.hasValuesOf(row))) {
            held = row;
        }
    }
}
