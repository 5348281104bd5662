package dev.millrace.engine.feed;

import static java.util.Objects.requireNonNull;

import dev.millrace.engine.feed.handler.HandlerConnector;
import dev.millrace.engine.feed.handler.Handlers;
import dev.millrace.engine.feed.outlet.Attempts;
import dev.millrace.engine.feed.outlet.Dock;
import dev.millrace.engine.feed.outlet.FeedRun;
import dev.millrace.engine.flow.Side;
import dev.millrace.sdk.batch.RawRecord;
import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.feed.Feed;
import dev.millrace.sdk.feed.Outlet;
import dev.millrace.sdk.message.Handler;
import dev.millrace.sdk.message.Message;
import dev.millrace.sdk.message.Sharer;
import dev.millrace.sdk.message.Values;
import dev.millrace.sdk.schema.Table;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A handler's life in one run, and what it is lent. A sharer is its own feed. For one thread. */
final class Hosting implements Handler.Task, Feed {
    private static final Table MESSAGES = Message.shape("messages");

    private final FeedRun run;
    private final Handlers.Loaded loaded;
    private final Handler handler;
    private final Attempts attempts;
    private @Nullable Dock dock;
    private boolean started;

    Hosting(FeedRun run, Handlers handlers) {
        this.run = run;
        loaded = handlers.load();
        handler = loaded.handler();
        Side target = run.flow().target();
        Options options = Options.unchecked(HandlerConnector.isHandler(target) ? target.options() : Map.of());
        attempts = new Attempts(
                handler,
                options.integer(HandlerConnector.RETRIES).orElseThrow(),
                options.duration(HandlerConnector.RETRY_DELAY).orElseThrow(),
                handlers::hide,
                run);
        handler.join(this);
    }

    /** The calls that deliver to it; null if it is the source. */
    @Nullable
    Attempts recipient() {
        return handler instanceof Sharer ? null : attempts;
    }

    /** It is started anew with each connection, since it may remember more than was committed on the last. */
    void start(Dock current) {
        dock = current;
        attempts.once("onInit", handler::onInit);
        started = true;
        current.commit(List.of());
    }

    void beginTurn() {
        attempts.once("onTask", handler::onTask);
    }

    void tearDown() {
        if (started) {
            started = false;
            attempts.once("onTearDown", handler::onTearDown);
        }
    }

    @Override
    public void catchUp(Outlet outlet) {
        attempts.once("processMessages", ((Sharer) handler)::processMessages);
        outlet.commit(List.of());
    }

    @Override
    public boolean revive(RawRecord record, Outlet outlet) {
        return false;
    }

    @Override
    public void close() {
        loaded.release().run();
    }

    @Override
    public String name() {
        return run.connectors().nameOf(run.flow());
    }

    @Override
    public Map<String, String> config() {
        return Feeds.settings(run.flow());
    }

    @Override
    public Values values() {
        return requireNonNull(dock).values();
    }

    @Override
    public void publish(List<Message> messages) {
        Dock outlet = requireNonNull(dock);
        messages.forEach(message -> message.addTo(outlet.table(MESSAGES)));
        outlet.commit(List.of());
    }

    @Override
    public boolean isStopping() {
        return run.stop().isCancelled();
    }
}
