package dev.millrace.engine.feed.handler;

import dev.millrace.sdk.message.Handler;

/** Gives a flow its handler, once for each run. */
public interface Handlers {
    /** A handler, and what to run once it has been torn down. */
    record Loaded(Handler handler, Runnable release) {}

    Loaded load();

    /** One object of the program that embeds the flow. */
    static Handlers of(Handler handler) {
        return () -> new Loaded(handler, () -> {});
    }
}
