package dev.millrace.engine.feed.handler;

import dev.millrace.sdk.message.Handler;
import java.util.function.UnaryOperator;

/** Gives a flow its handler, once for each run. */
public interface Handlers {
    /** A handler, and what to run once it has been torn down. */
    record Loaded(Handler handler, Runnable release) {}

    Loaded load();

    /** Equal for handlers that are the same code. */
    Object version();

    /** Text from the handler, without any secret that it was given. */
    default String hide(String text) {
        return text;
    }

    /** The same handlers, with secrets to hide. */
    default Handlers hiding(UnaryOperator<String> secrets) {
        return new Handlers() {
            @Override
            public Loaded load() {
                return Handlers.this.load();
            }

            @Override
            public Object version() {
                return Handlers.this.version();
            }

            @Override
            public String hide(String text) {
                return secrets.apply(text);
            }
        };
    }

    /** One object of the program that embeds the flow. */
    static Handlers of(Handler handler) {
        return new Handlers() {
            @Override
            public Loaded load() {
                return new Loaded(handler, () -> {});
            }

            @Override
            public Object version() {
                return handler;
            }
        };
    }
}
