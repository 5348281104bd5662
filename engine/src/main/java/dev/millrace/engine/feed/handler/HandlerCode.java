package dev.millrace.engine.feed.handler;

import dev.millrace.sdk.connector.Endpoint;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.internal.code.Code;
import dev.millrace.sdk.internal.code.CodeLoader;
import dev.millrace.sdk.message.Handler;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A handler's source file or jar, compiled once and loaded anew for each run.
 *
 * @param version its classes, and the size and time of each of its jars
 */
public record HandlerCode(Code code, Class<? extends Handler> kind, Object version) implements Handlers {
    /** Compiles it now, and checks that it has one handler of a kind. */
    public static HandlerCode of(Endpoint endpoint, Class<? extends Handler> kind) {
        Code code = Code.of("handler", HandlerConnector.codeOf(endpoint));
        CodeLoader loader = new CodeLoader(code);
        try {
            loader.find(kind);
        } finally {
            close(loader);
        }
        return new HandlerCode(code, kind, versionOf(code));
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

    private static Object versionOf(Code code) {
        return List.of(
                code.classes().values().stream().map(ByteBuffer::wrap).collect(Collectors.toSet()),
                Stream.concat(Stream.of(code.jar()), code.libraries().stream())
                        .filter(jar -> !jar.isEmpty())
                        .map(File::new)
                        .map(jar -> List.of(jar.length(), jar.lastModified()))
                        .toList());
    }

    private static void close(CodeLoader loader) {
        try {
            loader.close();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
