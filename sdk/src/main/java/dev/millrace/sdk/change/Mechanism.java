package dev.millrace.sdk.change;

import java.util.Locale;

/** How a source learns of its changes. */
public enum Mechanism {
    /** A history that the source keeps for the flow, as triggers do. */
    TRIGGERS,
    /** The source's own log of its transactions. */
    LOG;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
