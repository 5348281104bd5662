package dev.millrace.sql.difference;

/** Matches rows that have no key by all their values, and finds the copies that one side has more of. */
interface Surplus {
    static Surplus of(Workbench bench) {
        return bench.dialect().rowAddress().isEmpty() ? new SurplusByValue(bench) : new SurplusByAddress(bench);
    }

    /** A condition for the staged row {@code s} being one that the table lacks. */
    String isNew();

    /** A condition for a row of the table being one to delete. */
    String isOld(String alias);

    /** Puts back what deleting the rows {@code t} that meet a condition took too many, and returns their number. */
    long restore(String gone);

    void drop();
}
