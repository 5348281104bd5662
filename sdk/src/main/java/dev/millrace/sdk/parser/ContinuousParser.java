package dev.millrace.sdk.parser;

import static java.util.Objects.requireNonNull;

import dev.millrace.sdk.schema.Column;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** A parser that pulls bytes in a loop of its own, instead of being called for each buffer. */
public abstract class ContinuousParser implements Parser {
    private List<Column> columns = List.of();
    private @Nullable Output output;
    private @Nullable Input input;
    private volatile boolean cancelled;

    /** Runs before {@link #run}. */
    protected void initialize(List<Column> columns) {}

    /** Parses until {@link #reserve} says that the input has ended. */
    protected abstract void run();

    /** Always runs, last of all. */
    protected void deinitialize(List<Column> columns) {}

    protected final List<Column> columns() {
        return columns;
    }

    protected final Input input() {
        return requireNonNull(input);
    }

    protected final Output output() {
        return requireNonNull(output);
    }

    /** Makes {@code count} bytes available at the input's position, or returns false if it ends first. */
    protected final boolean reserve(int count) {
        if (cancelled) {
            throw new CancellationException();
        }
        return input().reserve(count);
    }

    /** Moves forward, and returns how far, which is less only at the end. */
    protected final long seek(long count) {
        return input().seek(count);
    }

    /** Rejects the record that was just passed over. */
    protected final void reject(RejectedRecord record) {
        output().reject(input().offset() - record.extent(), record);
    }

    /** For a loop that runs long without calling {@link #reserve}. */
    protected final boolean isCancelled() {
        return cancelled;
    }

    @Override
    public final void setup(List<Column> declared, Output rows) {
        columns = declared;
        output = rows;
        initialize(declared);
    }

    @Override
    public final Answer process(Input bytes, InputState state) {
        input = bytes;
        run();
        if (cancelled) {
            throw new CancellationException();
        }
        return Answer.DONE;
    }

    @Override
    public final void cancel() {
        cancelled = true;
    }

    @Override
    public final void destroy(List<Column> declared) {
        deinitialize(declared);
    }
}
