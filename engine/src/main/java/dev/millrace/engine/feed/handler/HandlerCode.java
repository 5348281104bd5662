package dev.millrace.engine.feed.handler;

import dev.millrace.sdk.connector.Endpoint;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.internal.code.Code;
import dev.millrace.sdk.internal.code.CodeLoader;
import dev.millrace.sdk.message.Handler;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.stream.Collectors;

/** A handler's source file or jar, compiled once and loaded anew for each run. */
public record HandlerCode(Code code, Class<? extends Handler> kind) implements Handlers {
    /** Compiles it now, and checks that it has one handler of a kind. */
    public static HandlerCode of(Endpoint endpoint, Class<? extends Handler> kind) {
        Code code = Code.of("handler", HandlerConnector.codeOf(endpoint));
        CodeLoader loader = new CodeLoader(code);
        try {
            loader.find(kind);
        } finally {
            close(loader);
        }
        return new HandlerCode(code, kind);
    }

    @Override
    public Loaded load() {
        CodeLoader loader = new CodeLoader(code);
        try {
            return new Loaded(CodeLoader.make(loader.find(kind)), () -> close(loader));
        } catch (IllegalStateException | LinkageError thrown) {
            throw new MillraceException(
                    "The handler " + code.label() + " threw " + CodeLoader.describe(thrown, loader::owns)
                            + " as it was made.",
                    thrown);
        }
    }

    /** A jar is opened anew for each run anyway. */
    @Override
    public Object version() {
        return code.classes().values().stream().map(ByteBuffer::wrap).collect(Collectors.toSet());
    }

    private static void close(CodeLoader loader) {
        try {
            loader.close();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
