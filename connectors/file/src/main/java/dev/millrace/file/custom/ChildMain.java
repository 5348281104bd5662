package dev.millrace.file.custom;

import static java.util.Objects.requireNonNull;

import dev.millrace.file.parse.FilePlanning;
import dev.millrace.file.parse.LocalGrammar;
import dev.millrace.file.parse.LocalPlan;
import dev.millrace.file.parse.Plan;
import dev.millrace.file.parse.Workers;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.code.ChildJvm;
import dev.millrace.sdk.parser.BadInputException;
import dev.millrace.sdk.parser.Input;
import dev.millrace.sdk.parser.ParserFactory;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The process in which a fenced parser runs. */
public final class ChildMain {
    /** How long a parser has to notice that it was cancelled, and to be destroyed. */
    static final Duration TIME_TO_STOP = Duration.ofSeconds(1);

    private final Wire wire;
    private final Workers workers = new Workers();
    private final Semaphore idle = new Semaphore(1);
    private @Nullable ParserCode loader;
    private @Nullable LocalGrammar<Serializable> grammar;
    // Given up so that running out of memory can be reported.
    @SuppressWarnings("UnusedVariable")
    private byte[] reserve = new byte[1 << 20];

    private ChildMain(Wire wire) {
        this.wire = wire;
    }

    public static void main(String[] arguments) {
        ChildMain child = new ChildMain(
                new Wire(new FileInputStream(FileDescriptor.in), new FileOutputStream(FileDescriptor.out)));
        ChildJvm.settleIn();
        Runtime.getRuntime().addShutdownHook(new Thread(child::cancel));

        try {
            while (true) {
                child.answer((Wire.Request) child.wire.receive());
            }
        } catch (IOException parentGone) {
            System.exit(0);
        }
    }

    private void cancel() {
        workers.cancel();
        try {
            if (!idle.tryAcquire(TIME_TO_STOP.toMillis(), TimeUnit.MILLISECONDS)) {
                System.err.flush();
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    @SuppressWarnings("EnumOrdinal") // Both ends run the same build.
    private void answer(Wire.Request request) throws IOException {
        if (request instanceof Wire.Load load) {
            loader = new ParserCode(load.code());
        }
        Object reply;
        idle.acquireUninterruptibly();
        try {
            reply = requireNonNull(loader).call(request.file(), () -> perform(request));
        } catch (OutOfMemoryError exhausted) {
            reserve = new byte[0];
            reply = new Wire.Failure(Wire.Failure.Kind.MEMORY, "", 0);
        } catch (MillraceException | CancellationException failure) {
            reply = describe(failure);
        } finally {
            idle.release();
        }
        byte[] frozen = Wire.freeze(reply);
        wire.out.writeByte((reply instanceof Wire.Failure ? Wire.Tag.FAILURE : Wire.Tag.RESULT).ordinal());
        wire.send(frozen);
    }

    private static Wire.Failure describe(RuntimeException failure) {
        if (failure instanceof BadInputException flaw) {
            return new Wire.Failure(Wire.Failure.Kind.BAD_INPUT, flaw.getMessage(), flaw.offset());
        }
        Wire.Failure.Kind kind = failure instanceof Input.EndOfSample
                ? Wire.Failure.Kind.END_OF_SAMPLE
                : failure instanceof UsageException ? Wire.Failure.Kind.USAGE : Wire.Failure.Kind.OTHER;
        return new Wire.Failure(kind, Objects.toString(failure.getMessage(), "The parser was stopped."), 0);
    }

    @SuppressWarnings("unchecked") // A context only ever goes back to the factory that made it.
    private Object perform(Wire.Request request) {
        if (request instanceof Wire.Load) {
            grammar = new LocalGrammar<>(
                    (ParserFactory<Serializable>) requireNonNull(loader).newFactory(), workers);
            return grammar.declaration();
        }
        if (request instanceof Wire.NameEncoding name) {
            return requireNonNull(grammar)
                    .encoding(name.head())
                    .map(Charset::name)
                    .orElse("");
        }
        if (request instanceof Wire.MakePlan make) {
            Parent parent = new Parent(wire, List.of());
            return freeze(
                    make.file(),
                    requireNonNull(grammar)
                            .plan(new FilePlanning(
                                    make.file(),
                                    make.parameters(),
                                    make.columnParameters(),
                                    make.target(),
                                    parent,
                                    parent::notice)));
        }
        if (request instanceof Wire.Parse parse) {
            Parent parent = new Parent(wire, parse.plan().outline().names());
            thaw(parse.plan()).parse(parent, parse.piece(), parse.step(), parent);
            return "";
        }
        if (request instanceof Wire.Chunk chunk) {
            return thaw(chunk.plan()).chunk(new Parent(wire, List.of()), chunk.piece(), chunk.step(), chunk.least());
        }
        Wire.Align align = (Wire.Align) request;
        return thaw(align.plan()).align(new Parent(wire, List.of()), align.piece(), align.step());
    }

    private static Wire.Planned freeze(String file, LocalPlan<Serializable> plan) {
        try {
            return new Wire.Planned(file, Wire.freeze(plan.context()), plan.outline());
        } catch (NotSerializableException part) {
            throw new UsageException(
                    "What the parser's plan method returns must be serializable, and " + part.getMessage() + " is not.",
                    part);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @SuppressWarnings("NullAway") // A factory that plans null gets null.
    private Plan thaw(Wire.Planned plan) {
        try {
            return new LocalPlan<>(
                    requireNonNull(grammar).factory(),
                    (Serializable)
                            Wire.thaw(plan.context(), requireNonNull(loader).classes()),
                    plan.outline(),
                    workers);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
