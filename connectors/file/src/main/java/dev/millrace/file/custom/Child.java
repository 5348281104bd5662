package dev.millrace.file.custom;

import static java.util.Objects.requireNonNull;

import dev.millrace.file.parse.Collector;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.Daemons;
import dev.millrace.sdk.internal.code.ChildJvm;
import dev.millrace.sdk.parser.BadInputException;
import dev.millrace.sdk.parser.Content;
import dev.millrace.sdk.parser.Form;
import dev.millrace.sdk.parser.Input;
import dev.millrace.sdk.parser.RejectedRecord;
import java.io.DataInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The parent's end of one fenced process. One thread asks at a time. */
final class Child implements AutoCloseable {
    private static final Wire.Tag[] TAGS = Wire.Tag.values();
    private static final Form[] FORMS = Form.values();
    private static final long NOT_WAITING = Long.MIN_VALUE;
    private static final int WATCH_MILLIS = 100;

    private final String label;
    private final Fence fence;
    private final Process process;
    private final Wire wire;
    private final ByteSink buffer = new ByteSink(256);
    private volatile long waitingSince = NOT_WAITING;
    private volatile boolean timedOut;
    private boolean ready;

    Child(String label, Fence fence) {
        this.label = label;
        this.fence = fence;
        try {
            process = ChildJvm.of(ChildMain.class, fence.megabytes()).start();
        } catch (IOException failure) {
            throw new MillraceException(
                    "Cannot start a process for the parser " + label + ": " + failure.getMessage()
                            + ". To run it in this one, use --from fenced=false.",
                    failure);
        }
        wire = new Wire(timed(process.getInputStream()), process.getOutputStream());
        Daemons.start("millrace-fence", this::watch);
    }

    /** Only the time spent waiting for the child counts against it, not the time that it waits for the target. */
    private InputStream timed(InputStream in) {
        return new FilterInputStream(in) {
            @Override
            public int read(byte[] into, int at, int length) throws IOException {
                waitingSince = System.nanoTime();
                try {
                    return super.read(into, at, length);
                } finally {
                    waitingSince = NOT_WAITING;
                }
            }
        };
    }

    private void watch() {
        while (!ChildJvm.exitsWithin(process, Duration.ofMillis(WATCH_MILLIS))) {
            long since = waitingSince;
            if (since != NOT_WAITING
                    && System.nanoTime() - since > fence.timeout().toNanos()) {
                timedOut = true;
                close();
            }
        }
    }

    /** Whether the last request came to an orderly end, so that another may follow. */
    boolean isReady() {
        return ready;
    }

    Object ask(Wire.Request request, @Nullable Content content, @Nullable Collector output, Consumer<String> notices) {
        ready = false;
        try {
            wire.send(Wire.freeze(request));
            while (true) {
                int ordinal = wire.in.readUnsignedByte();
                if (ordinal >= TAGS.length) {
                    throw new IOException("something else wrote to its standard output");
                }
                switch (TAGS[ordinal]) {
                    case RESULT -> {
                        Object result = wire.receive();
                        ready = true;
                        return result;
                    }
                    case FAILURE -> throw explain((Wire.Failure) wire.receive());
                    case NOTICE -> notices.accept(wire.readText());
                    case READ, SIZE -> serve(TAGS[ordinal], requireNonNull(content));
                    default -> relay(TAGS[ordinal], requireNonNull(output));
                }
            }
        } catch (IOException broken) {
            throw lost(broken);
        }
    }

    private void serve(Wire.Tag tag, Content content) throws IOException {
        if (tag == Wire.Tag.SIZE) {
            wire.out.writeLong(content.size());
        } else {
            long offset = wire.in.readLong();
            int length = Wire.checkLength(wire.in.readInt());
            byte[] bytes = buffer.reserve(length);
            wire.writeBytes(bytes, 0, content.read(offset, bytes, 0, length));
        }
        wire.out.flush();
    }

    private void relay(Wire.Tag tag, Collector output) throws IOException {
        DataInputStream in = wire.in;
        switch (tag) {
            case PUT -> {
                int column = in.readUnsignedShort();
                Form form = FORMS[in.readUnsignedByte()];
                int length = Wire.checkLength(in.readInt());
                in.readFully(buffer.reserve(length), 0, length);
                output.put(column, form, buffer.array(), 0, length);
            }
            case END_RECORD -> output.endRow(in.readLong(), in.readLong());
            case END_VALUES -> output.endRow(in.readLong());
            case REFUSE -> output.refuseRow(wire.readText());
            case DROP -> output.dropRow();
            case FLUSH -> output.flush();
            case REJECT -> {
                long offset = in.readLong();
                byte[] data = wire.readBytes();
                output.reject(offset, new RejectedRecord(data, data.length, wire.readText(), wire.readText()));
            }
            default -> {
                wire.out.writeInt(
                        tag == Wire.Tag.COLUMN ? output.column(wire.readText()) : output.wants(in.readInt()) ? 1 : 0);
                wire.out.flush();
            }
        }
    }

    private RuntimeException explain(Wire.Failure failure) {
        ready = failure.kind() == Wire.Failure.Kind.END_OF_SAMPLE;
        return switch (failure.kind()) {
            case BAD_INPUT -> new BadInputException(failure.offset(), failure.message());
            case USAGE -> new UsageException(failure.message());
            case END_OF_SAMPLE -> new Input.EndOfSample();
            case MEMORY ->
                new MillraceException("The parser " + label + " ran out of its " + fence.megabytes()
                        + " MB of memory. Fix it, or allow more with --from parser-memory.");
            case OTHER -> new MillraceException(failure.message());
        };
    }

    private MillraceException lost(IOException cause) {
        if (timedOut) {
            return new MillraceException("The parser " + label + " was stopped after "
                    + fence.timeout().toSeconds()
                    + " s without progress. Check it for an endless loop, or allow more with --from parser-timeout.");
        }
        String what = ChildJvm.exitsWithin(process, ChildMain.TIME_TO_STOP)
                ? "exited or crashed, with status " + process.exitValue()
                : "broke off: " + cause.getMessage();
        return new MillraceException("The parser " + label + " " + what + ". Fix it, and run again.", cause);
    }

    /** Asks the process to cancel and destroy its parser, and to end. */
    void stop() {
        process.destroy();
    }

    @Override
    public void close() {
        stop();
        if (!ChildJvm.exitsWithin(process, ChildMain.TIME_TO_STOP.multipliedBy(2))) {
            process.destroyForcibly();
        }
    }
}
