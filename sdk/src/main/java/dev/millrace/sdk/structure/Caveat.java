package dev.millrace.sdk.structure;

/**
 * One way in which a new table, or the database around it, differs from its source.
 *
 * @param kind a noun for people: view, index, default
 * @param name the thing's or its column's; empty for something that a table has only one of
 * @param reason a phrase, or empty. Caveats that agree in all but their names are shown on one line.
 */
public record Caveat(Fate fate, String kind, String name, String reason) {
    /** What became of the thing. */
    public enum Fate {
        /** Rows that were loaded break it. */
        BROKEN,
        NOT_CARRIED,
        /** It was carried in another form, or under another name. */
        CHANGED
    }

    public static Caveat notCarried(String kind, String name, String reason) {
        return new Caveat(Fate.NOT_CARRIED, kind, name, reason);
    }

    public static Caveat changed(String kind, String name, String reason) {
        return new Caveat(Fate.CHANGED, kind, name, reason);
    }
}
