package dev.millrace.engine.verify;

import java.util.Locale;

/** What can be wrong with a row. Each makes its table different. */
public enum Flaw {
    /** Only the source has it. */
    MISSING,
    /** Only the target has it, and a mirror would delete it. */
    EXTRA,
    /** Both have its key, with other values. */
    DIFFERING,
    /** The target has a second row for one of the source's keys. */
    DUPLICATE,
    /** The source has it, and a sync would reject it. */
    REJECTED;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
