package dev.millrace.app.cli;

import dev.millrace.engine.run.Report;
import dev.millrace.engine.run.TableReport;
import dev.millrace.engine.verify.Verdict;
import dev.millrace.sdk.error.MillraceException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * All that {@code verify} has to tell.
 *
 * @param found the verdicts before any repair
 * @param now the same tables in the same order, after it
 */
record Audit(List<Verdict> found, Report repair, List<Verdict> now, Duration duration) {
    /** The tables that a repair published. */
    List<TableReport> repaired() {
        return repair.tables().stream().filter(table -> table.failure() == null).toList();
    }

    Optional<TableReport> repairOf(Verdict table) {
        return repair.tables().stream()
                .filter(each -> each.name().equals(table.name()))
                .findFirst();
    }

    /** Why tables could not be compared, each with its table's name. */
    List<Throwable> failures() {
        List<Throwable> failures = new ArrayList<>();
        for (Verdict verdict : now) {
            if (verdict instanceof Verdict.Failed failed) {
                failures.add(
                        failed.failure() instanceof MillraceException known
                                ? new MillraceException(
                                        "Table " + failed.name() + " was not compared. " + known.getMessage(), known)
                                : failed.failure());
            }
        }
        return failures;
    }
}
