package dev.millrace.engine.plan;

import dev.millrace.engine.flow.Pace;
import dev.millrace.sdk.source.Reach;

/** How many tables each end is asked about at once. It is one, unless waiting for the network would be most of the work. */
public record Lanes(int source, int target) {
    public static final Lanes ONE = new Lanes(1, 1);

    /** For fewer tables, more connections cost more than they save. */
    private static final int LEAST_TABLES = 8;

    public static Lanes of(Reach source, Reach target, Pace pace, int tables) {
        return tables < LEAST_TABLES || pace.threads() == 1 || !(source.isDistant() || target.isDistant())
                ? ONE
                : new Lanes(Math.min(source.lanes(), tables / 2), Math.min(target.lanes(), tables / 2));
    }

    /** For work that has a connection to each. */
    public int both() {
        return Math.min(source, target);
    }
}
