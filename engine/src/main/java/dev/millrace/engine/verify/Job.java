package dev.millrace.engine.verify;

import dev.millrace.engine.flow.Flow;
import dev.millrace.engine.move.Control;
import dev.millrace.engine.open.Connectors;
import dev.millrace.engine.verify.sort.Sorter;
import java.util.function.Consumer;

/** What all parts of one verification share. */
record Job(Flow flow, Method method, Connectors connectors, Consumer<String> notices, Control control, Gauge gauge) {
    private static final long MAX_SORT_BYTES = 32 << 20;

    int threads() {
        return flow.pace().threads();
    }

    /** Each thread may have a table of its own, and a repair sorts twice. */
    Sorter newSorter() {
        return new Sorter(Math.min(MAX_SORT_BYTES, Runtime.getRuntime().maxMemory() / 6 / threads()));
    }
}
