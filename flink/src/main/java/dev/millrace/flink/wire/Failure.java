package dev.millrace.flink.wire;

import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.TransientException;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.source.SchemaChangedException;
import dev.millrace.sdk.state.FencedException;
import dev.millrace.sdk.target.ShortcutFailedException;
import java.io.PrintWriter;
import java.io.Serializable;
import java.io.StringWriter;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * An exception as what it means to the engine. Its own class, or that of a cause, may be a driver's or a user's that the other end lacks.
 *
 * @param table that of a fenced run
 */
record Failure(
        Kind kind, String message, String trace, @Nullable TableName table) implements Serializable {
    enum Kind {
        CANCELLED,
        USAGE,
        TRANSIENT,
        SHORTCUT,
        OUTGROWN,
        KNOWN,
        FAULT
    }

    static Failure of(Throwable thrown) {
        Kind kind = thrown instanceof CancellationException
                ? Kind.CANCELLED
                : thrown instanceof UsageException
                        ? Kind.USAGE
                        : thrown instanceof TransientException
                                ? Kind.TRANSIENT
                                : thrown instanceof ShortcutFailedException
                                        ? Kind.SHORTCUT
                                        : thrown instanceof SchemaChangedException
                                                ? Kind.OUTGROWN
                                                : thrown instanceof MillraceException ? Kind.KNOWN : Kind.FAULT;
        StringWriter trace = new StringWriter();
        thrown.printStackTrace(new PrintWriter(trace));
        return new Failure(
                kind,
                MillraceException.describe(thrown),
                trace.toString(),
                thrown instanceof FencedException fenced ? fenced.table() : null);
    }

    RuntimeException exception() {
        Throwable cause = new Exception("On the cluster: " + trace);
        cause.setStackTrace(new StackTraceElement[0]);
        return switch (kind) {
            case CANCELLED -> new CancellationException();
            case USAGE -> new UsageException(message, cause);
            case TRANSIENT -> new TransientException(message, cause);
            case SHORTCUT -> new ShortcutFailedException(message, cause);
            case OUTGROWN -> new SchemaChangedException(message);
            case KNOWN -> table == null ? new MillraceException(message, cause) : new FencedException(table);
            case FAULT -> new IllegalStateException(message, cause);
        };
    }
}
