package dev.millrace.file.custom;

import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.internal.code.Code;
import dev.millrace.sdk.internal.code.CodeLoader;
import dev.millrace.sdk.parser.ParserFactory;
import java.io.Closeable;
import java.io.IOException;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;

/** A user's parser, loaded in this process. */
final class ParserCode implements Closeable {
    private final String label;
    private final CodeLoader loader;

    ParserCode(Code code) {
        label = code.label();
        loader = new CodeLoader(code);
    }

    ClassLoader classes() {
        return loader;
    }

    ParserFactory<?> newFactory() {
        return CodeLoader.make(loader.find(ParserFactory.class));
    }

    /** Runs the user's code, and says where in it anything unexpected was thrown, and for which file if there is one. */
    <T> T call(String file, Supplier<T> work) {
        try {
            return work.get();
        } catch (MillraceException | CancellationException expected) {
            throw expected;
        } catch (Exception | LinkageError | StackOverflowError | AssertionError thrown) {
            throw new MillraceException(
                    "The parser " + label + " threw " + CodeLoader.describe(thrown, loader::owns)
                            + (file.isEmpty() ? "" : ", reading " + file) + ". Fix it, or have it reject the record.",
                    thrown);
        }
    }

    @Override
    public void close() throws IOException {
        loader.close();
    }
}
