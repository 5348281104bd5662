package dev.millrace.file.custom;

import dev.millrace.file.parse.Collector;
import dev.millrace.file.parse.Grammar;
import dev.millrace.file.parse.Outline;
import dev.millrace.file.parse.Piece;
import dev.millrace.file.parse.Plan;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.internal.code.Code;
import dev.millrace.sdk.parser.Content;
import dev.millrace.sdk.parser.Planning;
import java.nio.charset.Charset;
import java.util.Deque;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs a user's parser in child processes, one for each thread that needs one at the same time. */
public final class Fenced implements Grammar, AutoCloseable {
    private final Code code;
    private final Fence fence;
    private final Deque<Child> idle = new ConcurrentLinkedDeque<>();
    private final Set<Child> all = ConcurrentHashMap.newKeySet();
    private final Declaration declaration;
    private volatile boolean closed;

    public Fenced(Code code, Fence fence) {
        this.code = code;
        this.fence = fence;
        declaration = (Declaration) ask(new Wire.Load(code), null, null, notice -> {});
    }

    @Override
    public Declaration declaration() {
        return declaration;
    }

    @Override
    public Optional<Charset> encoding(byte[] head) {
        String name = (String) ask(new Wire.NameEncoding(head), null, null, notice -> {});
        return name.isEmpty() ? Optional.empty() : Optional.of(Charset.forName(name));
    }

    @Override
    public Plan plan(Planning planning) {
        Wire.MakePlan request = new Wire.MakePlan(
                planning.name(), planning.parameters(), planning.columnParameters(), planning.target());
        Wire.Planned planned = (Wire.Planned) ask(request, planning.content(), null, planning::notice);
        return new Plan() {
            @Override
            public Outline outline() {
                return planned.outline();
            }

            @Override
            public void parse(Content content, Piece piece, int step, Collector output) {
                ask(new Wire.Parse(planned, piece, step), content, output, output::notice);
            }

            @Override
            public long chunk(Content content, Piece piece, int step, long least) {
                return (Long) ask(new Wire.Chunk(planned, piece, step, least), content, null, notice -> {});
            }

            @Override
            public long align(Content content, Piece piece, int step) {
                return (Long) ask(new Wire.Align(planned, piece, step), content, null, notice -> {});
            }
        };
    }

    private Object ask(
            Wire.Request request, @Nullable Content content, @Nullable Collector output, Consumer<String> notices) {
        Child child = idle.poll();
        boolean fresh = child == null;
        if (child == null) {
            child = new Child(code.label(), fence);
            all.add(child);
        }
        try {
            if (closed) {
                throw new CancellationException();
            }
            if (fresh && !(request instanceof Wire.Load)) {
                child.ask(new Wire.Load(code), null, null, notices);
            }
            return child.ask(request, content, output, notices);
        } catch (MillraceException failure) {
            throw closed ? new CancellationException() : failure;
        } finally {
            // Only a sample ends in a way that the run goes on from.
            if (child.isReady() && !closed) {
                idle.push(child);
            } else {
                child.close();
                all.remove(child);
            }
        }
    }

    /** Cancels the parsers that are at work, and ends every process. */
    @Override
    public void close() {
        closed = true;
        all.forEach(Child::stop);
        all.forEach(Child::close);
    }
}
