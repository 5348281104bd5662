package dev.millrace.engine.spread;

import static java.util.Objects.requireNonNull;

import dev.millrace.engine.flow.Flow;
import dev.millrace.engine.flow.Notices;
import dev.millrace.engine.open.Connectors;
import dev.millrace.engine.open.Opener;
import dev.millrace.sdk.source.Source;
import dev.millrace.sdk.target.Target;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A worker's own connections for one attempt, which are opened when they are first needed. Threads may share it. */
final class Ends {
    private final Flow flow;
    private final Opener opener;

    private final Queue<String> untold = new ConcurrentLinkedQueue<>();
    private @Nullable Source source;
    private @Nullable Target target;
    private volatile boolean closed;

    Ends(Flow flow, Connectors connectors) {
        this.flow = flow;
        opener = new Opener(connectors, new Notices(untold::add));
    }

    synchronized Source source(String handover) {
        if (source == null) {
            source = opened(opener.join(flow.source(), handover));
        }
        return source;
    }

    synchronized Target target() {
        if (target == null) {
            target = opened(opener.target(flow.target(), flow.state()));
        }
        return target;
    }

    synchronized void freeze() {
        requireNonNull(source).freeze();
    }

    /** Each once. */
    List<String> takeNotices() {
        return Stream.generate(untold::poll).takeWhile(Objects::nonNull).toList();
    }

    void close() {
        closed = true;
        opener.cancel();
        opener.close();
    }

    /** The process outlives the run, so nothing may stay open. */
    private <T> T opened(T end) {
        if (closed) {
            opener.close();
            throw new CancellationException();
        }
        return end;
    }
}
