package dev.millrace.agent;

import dev.millrace.engine.feed.Feeds;
import dev.millrace.engine.feed.handler.HandlerConnector;
import dev.millrace.engine.feed.handler.Handlers;
import dev.millrace.engine.flow.Flow;
import dev.millrace.engine.flow.Pick;
import dev.millrace.engine.flow.Side;
import dev.millrace.sdk.connector.Endpoint;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.message.Handler;
import dev.millrace.sdk.message.RowHandler;
import dev.millrace.sdk.message.Sharer;
import dev.millrace.sdk.message.Subscriber;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Something that an agent does again and again.
 *
 * @param name what its state is kept under
 * @param flows run one after the other. There are several only where tables have settings of their own.
 * @param follows whether it stays connected and takes changes as they come. A queue, a poller, a sharer and a cursor do
 *     that anyway, unless they have a cron schedule.
 * @param handlers null unless a flow has a handler that is not to be compiled from its endpoint
 */
public record Task(
        String name,
        List<Flow> flows,
        Schedule schedule,
        boolean follows,
        @Nullable Handlers handlers) {
    private static final Side HANDLER = new Side(HandlerConnector.endpoint(""), Map.of());

    public Task {
        flows = List.copyOf(flows);
        if (follows && (flows.size() > 1 || schedule instanceof Schedule.Cron)) {
            throw new UsageException(
                    "A task that follows cannot have a cron schedule, or tables with settings of their own.");
        }
    }

    /** A flow, every five seconds. */
    public static Task of(String name, Flow flow) {
        return new Task(name, List.of(flow.named(name)), Schedule.USUAL, false, null);
    }

    public static Task subscriber(String name, Side queue, Subscriber subscriber) {
        return of(name, Flow.of(queue, HANDLER)).with(subscriber);
    }

    public static Task sharer(String name, Sharer sharer, Side queue) {
        return of(name, Flow.of(HANDLER, queue)).with(sharer);
    }

    /** The poller's options are among the database's. */
    public static Task poller(String name, Side database, String query, RowHandler handler) {
        return of(
                        name,
                        Flow.of(database, HANDLER)
                                .with(new Pick(List.of(), List.of(), query, null, List.of(), List.of())))
                .with(handler);
    }

    public Task every(Duration interval) {
        return new Task(name, flows, new Schedule.Every(interval), follows, handlers);
    }

    public Task cron(String expression, ZoneId zone) {
        return new Task(name, flows, Schedule.Cron.parse(expression, zone), follows, handlers);
    }

    public Task following() {
        return new Task(name, flows, schedule, true, handlers);
    }

    /** With a setting for its handler or its query. */
    public Task config(String setting, String value) {
        return map(flow -> flow.between(flow.source().withDefault(Feeds.SETTING + setting, value), flow.target()));
    }

    /** With its state in a database, for a target that cannot keep it. */
    public Task state(String database) {
        return map(flow -> flow.withState(new Endpoint(database)));
    }

    private Task with(Handler handler) {
        return new Task(name, flows, schedule, follows, Handlers.of(handler));
    }

    private Task map(UnaryOperator<Flow> change) {
        return new Task(name, flows.stream().map(change).toList(), schedule, follows, handlers);
    }
}
