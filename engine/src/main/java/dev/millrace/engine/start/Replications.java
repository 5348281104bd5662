package dev.millrace.engine.start;

import dev.millrace.engine.flow.Flow;
import dev.millrace.engine.open.Connectors;
import dev.millrace.engine.run.Follow;
import dev.millrace.engine.run.Following;
import dev.millrace.engine.run.Replication;
import dev.millrace.engine.run.Sync;
import java.time.Duration;
import java.util.function.Consumer;

/** Makes runs. Each tells {@code notices} of anything worth knowing that is not a failure. */
public final class Replications {

    private Replications() {}

    /** A run that catches up and ends. */
    public static Replication once(Flow flow, Connectors connectors, Consumer<String> notices) {
        return new Sync(flow, connectors, notices);
    }

    /** A run that goes on, and looks at this interval where changes do not announce themselves. */
    public static Following following(Flow flow, Connectors connectors, Consumer<String> notices, Duration interval) {
        return new Follow(flow, connectors, notices, interval);
    }
}
