package dev.millrace.engine.open;

import dev.millrace.engine.flow.Flow;
import dev.millrace.engine.flow.Side;
import dev.millrace.sdk.change.Capture;
import dev.millrace.sdk.change.Mechanism;
import dev.millrace.sdk.connector.Connector;
import dev.millrace.sdk.connector.Context;
import dev.millrace.sdk.connector.Endpoint;
import dev.millrace.sdk.connector.Method;
import dev.millrace.sdk.connector.Option;
import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.connector.Watch;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.feed.Feed;
import dev.millrace.sdk.internal.Futures;
import dev.millrace.sdk.internal.Suggestions;
import dev.millrace.sdk.source.Queries;
import dev.millrace.sdk.source.Source;
import dev.millrace.sdk.state.StateStore;
import dev.millrace.sdk.target.Target;
import java.nio.file.Path;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Opens sources and targets, and closes all that it opened. Threads may share one. */
public final class Opener implements AutoCloseable {
    private final Connectors connectors;
    private final Consumer<String> notices;
    private final Deque<Runnable> closers = new ConcurrentLinkedDeque<>();
    private final List<Runnable> cancellers = new CopyOnWriteArrayList<>();

    public Opener(Connectors connectors, Consumer<String> notices) {
        this.connectors = connectors;
        this.notices = notices;
    }

    public Source source(Side side) {
        Connector connector = connectors.find(side.endpoint());
        return keep(connector.openSource(side.endpoint(), sourceOptions(connector, side), new Lender(side, null)));
    }

    /** As {@link Connector#joinSource}. */
    public Source join(Side side, String source) {
        Connector connector = connectors.find(side.endpoint());
        return keep(
                connector.joinSource(side.endpoint(), sourceOptions(connector, side), new Lender(side, null), source));
    }

    /** Opens what has arrived at a source that is being watched. */
    public Source source(Side side, Watch.Arrival arrival) {
        return keep(arrival.open(new Lender(side, null)));
    }

    /** As {@link #capture}, but refuses a source that lacks the mechanism. */
    public Capture requireCapture(Side source, Mechanism mechanism, String flowId) {
        return capture(source, mechanism, flowId)
                .orElseThrow(() -> new UsageException("--changes " + mechanism + " is not available for " + source
                        + ". The log can be read from PostgreSQL, MySQL and a harvester, triggers work in the first two and SQLite, and"
                        + " --cursor works in any database."));
    }

    /** Opens the hold that the flow with an id has on a source's changes, if the source has this mechanism. */
    public Optional<Capture> capture(Side source, Mechanism mechanism, String flowId) {
        // It may come from a user or from the target, and goes into the source's SQL.
        if (!flowId.matches("[0-9a-f]{16}")) {
            throw new UsageException(
                    "A flow's id is the 16 hex digits in the name of its slot or triggers, not \"" + flowId + "\".");
        }
        Connector connector = connectors.find(source.endpoint());
        Optional<Capture> opened = connector.openCapture(
                source.endpoint(), sourceOptions(connector, source), new Lender(source, null), mechanism, flowId);
        opened.ifPresent(capture -> {
            closers.push(capture::close);
            cancellers.add(capture::cancel);
        });
        return opened;
    }

    /** As {@link Connector#testConnection}. */
    public String testConnection(Side source) {
        Connector connector = connectors.find(source.endpoint());
        return connector.testConnection(source.endpoint(), sourceOptions(connector, source), new Lender(source, null));
    }

    /** As {@link Connector#resetMetadata}. */
    public boolean resetMetadata(Side source) {
        Connector connector = connectors.find(source.endpoint());
        return connector.resetMetadata(source.endpoint(), sourceOptions(connector, source), new Lender(source, null));
    }

    /** Calls one of the methods of a source's connector. */
    public Method.Reply call(Side source, String name, Map<String, String> arguments) {
        Connector connector = connectors.find(source.endpoint());
        List<Method> methods = connector.methods();
        Method method = methods.stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow(() ->
                        new UsageException("The " + connector.name() + " connector has no method " + name + ". "
                                + Suggestions.forUnknown(
                                        name, methods.stream().map(Method::name).toList())));
        Options checked = new Options("the method " + name, method.parameters(), arguments);
        return method.body()
                .apply(new Method.Call(
                        source.endpoint(), sourceOptions(connector, source), checked, new Lender(source, null)));
    }

    /** Opens a target as a source, with those of its options that a source has too. */
    public Source readBack(Side target) {
        Map<String, String> options = new HashMap<>(target.options());
        options.keySet()
                .retainAll(connectors.find(target.endpoint()).sourceOptions().stream()
                        .map(Option::name)
                        .toList());
        return source(new Side(target.endpoint(), options));
    }

    /** Empty unless the source is a queue. */
    public Optional<Feed> feed(Side source, String flowId) {
        Connector connector = connectors.find(source.endpoint());
        Optional<Feed> opened = connector.openFeed(
                source.endpoint(), sourceOptions(connector, source), new Lender(source, null), flowId);
        opened.ifPresent(feed -> {
            closers.push(feed::close);
            cancellers.add(feed::cancel);
        });
        return opened;
    }

    public Queries queries(Side source) {
        Connector connector = connectors.find(source.endpoint());
        Queries queries = connector
                .openQueries(source.endpoint(), sourceOptions(connector, source), new Lender(source, null))
                .orElseThrow(() ->
                        new UsageException("Only a database can be polled with a query, and " + source + " is none."));
        closers.push(queries::close);
        cancellers.add(queries::cancel);
        return queries;
    }

    public static Options sourceOptions(Connector connector, Side side) {
        return connector.checksOwnOptions()
                ? Options.unchecked(side.options())
                : new Options("the " + connector.name() + " source", connector.sourceOptions(), side.options());
    }

    private Source keep(Source source) {
        closers.push(source::close);
        cancellers.add(source::cancel);
        return source;
    }

    /** Opens a target. If it cannot keep its own state, {@code state} names the database that should. */
    public Target target(Side side, @Nullable Endpoint state) {
        Connector connector = connectors.find(side.endpoint());
        Options options = new Options("the " + connector.name() + " target", connector.targetOptions(), side.options());
        Lender lender = new Lender(side, state);
        Target target = connector.openTarget(side.endpoint(), options, lender);
        closers.push(target::close);
        cancellers.add(target::cancel);
        if (state != null && !(target.state() instanceof SharedStateStore)) {
            throw new UsageException("--state does not apply: " + side + " keeps its state with its rows.");
        }
        return target;
    }

    /** Loading a driver takes as long as the whole of a small job, so a target opens while its source does. */
    public CompletableFuture<Target> targetSoon(Flow flow) {
        // A full refresh trusts nothing that a queue's sender remembers.
        Side side = flow.upkeep().fullRefresh() ? connectors.suggest(flow.target(), "resend", "true") : flow.target();
        return Futures.start("millrace-open", () -> target(side, flow.state()));
    }

    /** Opens a flow's target and something else side by side, and works with the two. */
    public <S, T> T withTarget(Flow flow, Supplier<S> other, BiFunction<S, Target, T> work) {
        CompletableFuture<Target> opening = targetSoon(flow);
        S opened;
        try {
            opened = other.get();
        } finally {
            Futures.settle(opening);
        }
        return work.apply(opened, Futures.join(opening));
    }

    /** Makes blocked calls to everything that is open fail soon. */
    public void cancel() {
        cancellers.forEach(Runnable::run);
    }

    @Override
    public void close() {
        for (Runnable closer = closers.poll(); closer != null; closer = closers.poll()) {
            closer.run();
        }
    }

    private final class Lender implements Context {
        private final Side borrower;
        private final @Nullable Endpoint state;

        Lender(Side borrower, @Nullable Endpoint state) {
            this.borrower = borrower;
            this.state = state;
        }

        @Override
        public void notice(String message) {
            notices.accept(message);
        }

        @Override
        public StateStore borrowShare(Path defaultFile, String name) {
            return state == null ? new SharedStateStore(borrowState(defaultFile), name) : borrowState(defaultFile);
        }

        @Override
        public StateStore borrowState(Path defaultFile) {
            if (state == null) {
                return target(Side.of("sqlite:" + defaultFile), null).state();
            }
            if (state.scheme().isEmpty()) {
                throw new UsageException("--state must name a database, such as sqlite:state.db.");
            }
            StateStore shared = target(new Side(state, Map.of()), null).state();
            return new SharedStateStore(shared, connectors.identify(borrower.endpoint()));
        }
    }
}
