package dev.millrace.engine.feed;

import static java.util.Objects.requireNonNull;

import dev.millrace.engine.feed.handler.HandlerCode;
import dev.millrace.engine.feed.handler.HandlerConnector;
import dev.millrace.engine.feed.handler.Handlers;
import dev.millrace.engine.feed.poll.Parameters;
import dev.millrace.engine.feed.poll.Poll;
import dev.millrace.engine.feed.poll.PollOptions;
import dev.millrace.engine.flow.Flow;
import dev.millrace.engine.flow.Pick;
import dev.millrace.engine.flow.Side;
import dev.millrace.engine.open.Connectors;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.message.Handler;
import dev.millrace.sdk.message.RowHandler;
import dev.millrace.sdk.message.Sharer;
import dev.millrace.sdk.message.Subscriber;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Tells which flows are feeds, and what they are made of. */
public final class Feeds {
    /** What the names of a task's settings start with, among its source's options. */
    public static final String SETTING = "$";

    private Feeds() {}

    public static boolean isFeed(Flow flow, Connectors connectors) {
        return connectors.find(flow.source().endpoint()).isQueue()
                || HandlerConnector.isHandler(flow.target())
                || isPoller(flow, connectors);
    }

    /** A query is polled if it has a poller's option, or goes to a queue or a handler with nothing said about keys. */
    public static boolean isPoller(Flow flow, Connectors connectors) {
        return flow.pick().query() != null
                && (flow.source().options().keySet().stream().anyMatch(PollOptions::isOne)
                        || (HandlerConnector.isHandler(flow.target())
                                || (!flow.upkeep().isIncremental()
                                        && flow.rules().mode() == null
                                        && flow.rules().key().isEmpty()
                                        && connectors
                                                .find(flow.target().endpoint())
                                                .isQueue())));
    }

    /** The kind of handler that a flow needs, if it has one. */
    public static Optional<Class<? extends Handler>> handlerKind(Flow flow, Connectors connectors) {
        if (HandlerConnector.isHandler(flow.source())) {
            return Optional.of(Sharer.class);
        }
        return HandlerConnector.isHandler(flow.target())
                ? Optional.of(isPoller(flow, connectors) ? RowHandler.class : Subscriber.class)
                : Optional.empty();
    }

    /** Compiles a flow's handler, if it has one. */
    public static Optional<Handlers> compile(Flow flow, Connectors connectors) {
        Side side = HandlerConnector.isHandler(flow.source()) ? flow.source() : flow.target();
        return handlerKind(flow, connectors).map(kind -> HandlerCode.of(side.endpoint(), kind));
    }

    /** Refuses what a feed cannot do, without reaching anything. */
    public static void check(Flow flow, Connectors connectors) {
        Pick pick = flow.pick();
        boolean polls = isPoller(flow, connectors);
        if (!polls && !connectors.find(flow.source().endpoint()).isQueue()) {
            throw new UsageException(
                    "A handler takes a queue's messages or a query's rows. Give it a query, or send the tables to a queue and subscribe to that.");
        }

        if (flow.upkeep().isIncremental()
                || pick.where() != null
                || !pick.tables().isEmpty()
                || !pick.excludedTables().isEmpty()
                || (!polls && pick.query() != null)) {
            throw new UsageException(
                    (polls ? "A poller delivers each row of its query" : "A queue's messages are all delivered")
                            + ", so --table, --exclude, --where, --cursor" + (polls ? "" : ", --query")
                            + " and --changes do not apply.");
        }
        if (handlerKind(flow, connectors).isPresent() && flow.name() == null) {
            throw new UsageException("A flow with a handler keeps its place under its name. Give it one with --name.");
        }
        if (HandlerConnector.isHandler(flow.source()) && HandlerConnector.isHandler(flow.target())) {
            throw new UsageException("Two handlers need a queue between them.");
        }
        if (polls) {
            Poll.check(requireNonNull(pick.query()), parameters(flow), PollOptions.of(flow.source()));
        }
    }

    /** What a queue knows a flow by. Two of one name whose state is apart are two readers. */
    public static String readerId(Flow flow, Connectors connectors) {
        return connectors.idOf(
                connectors.nameOf(flow) + (flow.state() == null ? "" : '\0' + connectors.identify(flow.state())),
                flow.target().endpoint());
    }

    /** The source with only the options that are its connector's. */
    public static Side connection(Side source) {
        return source.keeping(name -> !name.startsWith(SETTING) && !PollOptions.isOne(name));
    }

    static Map<String, String> settings(Flow flow) {
        Map<String, String> settings = new LinkedHashMap<>();
        flow.source()
                .keeping(name -> name.startsWith(SETTING))
                .options()
                .forEach((name, value) -> settings.put(name.substring(1), value));
        return Collections.unmodifiableMap(settings);
    }

    static Parameters parameters(Flow flow) {
        return new Parameters(
                PollOptions.of(flow.source()), requireNonNull(flow.pick().query()), settings(flow));
    }

    /** Refuses a task that is not a copy of tables. */
    public static void requireContents(Flow flow, Connectors connectors) {
        if (isFeed(flow, connectors)
                || connectors.find(flow.target().endpoint()).isQueue()) {
            throw new UsageException("A queue, a poller or a handler has no contents to compare.");
        }
    }
}
