package dev.millrace.sdk.structure;

/** When a constraint is checked. */
public enum Deferral {
    /** After each statement. */
    NONE,
    /** After each statement, unless a transaction asks to wait. */
    DEFERRABLE,
    /** At the commit. */
    DEFERRED;

    public static Deferral of(boolean deferrable, boolean deferred) {
        return deferrable ? (deferred ? DEFERRED : DEFERRABLE) : NONE;
    }
}
