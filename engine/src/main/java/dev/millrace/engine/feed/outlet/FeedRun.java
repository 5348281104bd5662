package dev.millrace.engine.feed.outlet;

import dev.millrace.engine.flow.Flow;
import dev.millrace.engine.flow.Notices;
import dev.millrace.engine.flow.Pace;
import dev.millrace.engine.move.Control;
import dev.millrace.engine.open.Connectors;
import dev.millrace.engine.run.Report;
import dev.millrace.engine.run.TableReport;
import dev.millrace.engine.run.Unreported;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;

/** What a run of a feed remembers across its connections. Threads may share it. */
public final class FeedRun {
    private final Flow flow;
    private final Connectors connectors;
    private final Consumer<String> notices;
    private final Control control;
    private final Control stop = new Control(Pace.UNLIMITED);
    private final Notices once;
    private final Unreported unreported = new Unreported();

    private long read;
    private volatile boolean connected;

    public FeedRun(Flow flow, Connectors connectors, Consumer<String> notices) {
        this.flow = flow;
        this.connectors = connectors;
        this.notices = notices;
        once = new Notices(notices);
        control = new Control(flow.pace());
    }

    public Flow flow() {
        return flow;
    }

    public Connectors connectors() {
        return connectors;
    }

    /** Cancelling it cuts the run's connections. */
    public Control control() {
        return control;
    }

    /** Cancelling it asks the run to end at its next safe point. */
    public Control stop() {
        return stop;
    }

    /** Whether both ends have ever answered. One that never did is more likely mistyped than down. */
    public boolean hasConnected() {
        return connected;
    }

    public void connected() {
        connected = true;
    }

    /** Says something once. */
    public void notice(String message) {
        once.accept(message);
    }

    /** Says something that has just happened. */
    public void tell(String message) {
        notices.accept(message);
    }

    /** Waits, and says whether the run may go on. */
    boolean rest(Duration time) {
        try {
            stop.pause(time);
            return true;
        } catch (CancellationException stopping) {
            return false;
        }
    }

    boolean writesToQueue() {
        return connectors.find(flow.target().endpoint()).isQueue();
    }

    synchronized void committed(List<TableReport> tables) {
        tables.forEach(unreported::add);
        read += tables.stream().mapToLong(table -> table.counts().read()).sum();
    }

    /** How many records it has committed. */
    public synchronized long read() {
        return read;
    }

    /** What has been done since the last report. */
    public synchronized Report report() {
        return unreported.take();
    }
}
