package dev.millrace.engine.cursor;

import dev.millrace.engine.plan.TablePlan;
import dev.millrace.sdk.source.Scan;
import dev.millrace.sdk.source.ScanRequest;

/** What one attempt reads of a table. It is made once the ceiling is settled, and before the source's first scan. */
interface Reading {
    /** The position that the rows lead to. */
    String position();

    Scan scan(TablePlan plan, ScanRequest request, KnownRejects rejects);
}
