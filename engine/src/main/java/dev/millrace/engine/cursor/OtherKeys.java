package dev.millrace.engine.cursor;

import dev.millrace.sdk.source.Emitter;
import dev.millrace.sdk.source.Split;
import java.util.stream.Stream;

/** Tells the target about rows that have not changed: which to keep, or else which to delete. */
interface OtherKeys {
    Stream<Split> splits();

    /** Emits batches of keys, in the target's types. */
    void read(Split split, Emitter emitter);
}
