package dev.millrace.engine.verify;

import java.util.function.ObjLongConsumer;

/** Decides which of the rows that only the target has are differences. For one thread. */
interface Extras {
    Extras ALL = (row, copies, extra) -> extra.accept(row, copies);
    Extras NONE = (row, copies, extra) -> {};

    /** Passes the row on if it is one, now or later. */
    void judge(Entry row, long copies, ObjLongConsumer<Entry> extra);

    /** Decides on the rows that are still waiting. */
    default void flush(ObjLongConsumer<Entry> extra) {}
}
