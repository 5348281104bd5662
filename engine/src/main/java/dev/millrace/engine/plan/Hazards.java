package dev.millrace.engine.plan;

import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.target.ExistingTable;

/** Plans that would run, but could leave the wrong rows. */
public final class Hazards {
    private Hazards() {}

    /** A mirror deletes only rows that the filter would let through, so the target must have what the filter looks at. */
    public static void requireFilterColumns(TablePlan plan) {
        for (String column : plan.filterColumns()) {
            if (plan.readColumns().stream().noneMatch(read -> read.name().equals(column))) {
                throw new UsageException(
                        "A mirror deletes only rows that match --where, which needs column " + column + " in "
                                + plan.name()
                                + ". Copy that column, or use --mode merge, or use --query to make the whole table equal to a result.");
            }
        }
    }

    /** Keys that were parsed may not turn back into the text that the source has, and their rows would be added again. */
    static void requireKeyKeepsItsSpelling(TablePlan plan) {
        ExistingTable existing = plan.existing();
        if (existing == null || existing.empty()) {
            return;
        }
        for (String name : plan.widened()) {
            Kind old = existing.table().column(name).orElseThrow().type().kind();
            boolean oneSpelling = old.isInteger() || old == Kind.TEXT || old == Kind.DATE || old == Kind.UUID;
            if (plan.key().contains(name)
                    && !oneSpelling
                    && plan.table().column(name).orElseThrow().type().kind() == Kind.TEXT) {
                throw new MillraceException(
                        "Key column " + name + " of " + plan.name()
                                + " would have to become text, and its old values might no"
                                + " longer match the source's. Alter it by hand, or use --schema-changes ignore to reject what does not fit.");
            }
        }
    }
}
