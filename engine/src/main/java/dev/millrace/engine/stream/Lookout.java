package dev.millrace.engine.stream;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Watches, while a flow follows, for whatever would make its pass out of date. For one thread. */
final class Lookout {
    private static final int REST_PER_CHECK = 20;
    private static final Duration SHAPES_EVERY = Duration.ofSeconds(1);
    private static final Duration TARGET_EVERY = Duration.ofMinutes(1);

    private final StreamRun run;
    private final Duration interval;
    private final Runnable report;
    // It outlasts a pass, or frequent passes would put it off for ever.
    private final AtomicLong targetDue = in(TARGET_EVERY);

    /** A lookout that runs {@code report} and looks for new tables at an interval. */
    Lookout(StreamRun run, Duration interval, Runnable report) {
        this.run = run;
        this.interval = interval;
        this.report = report;
    }

    /** What to call between commits. It throws {@link StartOver} when the pass should end. */
    Runnable over(Pass pass) {
        Runnable shapes = every(SHAPES_EVERY, in(SHAPES_EVERY), () -> pass.isCurrent() && pass.hasItsMembers());
        Runnable selection = every(interval, in(interval), () -> {
            report.run();
            pass.attend();
            return pass.selectsTheSame();
        });
        Runnable target = every(TARGET_EVERY, targetDue, () -> !run.pardon() && pass.writesTheSame());
        return () -> Stream.of(shapes, selection, target).forEach(Runnable::run);
    }

    /** Checks something whenever its time has come, but for a small share of the time, and starts over if it no longer holds. */
    private static Runnable every(Duration period, AtomicLong due, BooleanSupplier holds) {
        return () -> {
            long start = System.nanoTime();
            if (start - due.get() >= 0) {
                boolean held = holds.getAsBoolean();
                long now = System.nanoTime();
                due.set(now + Math.max(period.toNanos(), REST_PER_CHECK * (now - start)));
                if (!held) {
                    throw new StartOver("The tables keep changing");
                }
            }
        };
    }

    private static AtomicLong in(Duration time) {
        return new AtomicLong(System.nanoTime() + time.toNanos());
    }
}
