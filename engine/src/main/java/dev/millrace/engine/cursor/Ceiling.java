package dev.millrace.engine.cursor;

import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.source.CursorColumn;
import dev.millrace.sdk.source.CursorRange;
import dev.millrace.sdk.source.CursorScale;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The highest value of a cursor that the source will not give out again. It is settled once the work that is open after
 * {@code closes} has ended. A time is always one that a row has, or just below, since the clock that wrote it may be in
 * any zone.
 *
 * @param value null if there is none
 * @param closes the {@link System#nanoTime} at which a clock stops showing it
 * @param future whether some rows are dated after what the clock allows
 */
record Ceiling(@Nullable BigDecimal value, long closes, boolean future) {
    private static final long HOUR = 3600;
    private static final BigDecimal DAY = BigDecimal.valueOf(24 * HOUR);
    private static final BigDecimal ZONE_STEP = BigDecimal.valueOf(HOUR / 4);
    private static final BigDecimal EASTERNMOST = BigDecimal.valueOf(14 * HOUR);
    private static final BigDecimal WESTERNMOST = BigDecimal.valueOf(12 * HOUR);
    // A second to pass, and one that a value may have been rounded up by.
    private static final BigDecimal LONGEST_WAIT = BigDecimal.valueOf(2);

    /**
     * Finds it.
     *
     * @param patience the longest wait for a tick to pass; otherwise the ceiling stays below that tick
     * @param keyed whether a lower ceiling only costs reading some rows again
     */
    static Ceiling of(Tracking table, Duration patience, boolean keyed) {
        CursorColumn column = table.column();
        CursorScale scale = column.scale();
        BigDecimal own = CursorScale.secondsOf(Instant.now());
        BigDecimal clock = scale == CursorScale.NUMBER
                ? own
                : column.clock().orElse(scale == CursorScale.WALL_CLOCK ? own.add(EASTERNMOST) : own);
        long read = System.nanoTime();
        BigDecimal top = column.highest(CursorRange.VALUES, 0).orElse(null);
        if (top == null
                && scale == CursorScale.NUMBER
                && column.count(CursorRange.VALUES) > 0
                && column.highest(CursorRange.VALUES, 0).isEmpty()) {
            throw new MillraceException("The highest " + table.field().name() + " of " + table.name()
                    + " is not a finite number. Correct it, or leave its row out with --where.");
        }
        BigDecimal limit = limit(scale, since(read, clock), top, keyed);
        boolean future = false;
        if (limit != null && (top == null || top.compareTo(limit) > 0)) {
            future = column.count(CursorRange.VALUES.above(limit)) > 0;
            top = column.highest(CursorRange.VALUES.atMost(limit), 0).orElse(null);
        }
        BigDecimal wait = top == null ? BigDecimal.ZERO : timeLeft(scale, top, since(read, clock));
        long nanos = wait.movePointRight(9).longValue();
        return top != null && nanos > patience.toNanos()
                ? new Ceiling(
                        floor(top.subtract(wait.setScale(0, RoundingMode.CEILING)), BigDecimal.ONE),
                        System.nanoTime(),
                        future)
                : new Ceiling(top, System.nanoTime() + nanos, future);
    }

    /** The highest value that is not in the future. A day goes on for longer in the west, and midnight may stand for one. */
    private static @Nullable BigDecimal limit(
            CursorScale scale, BigDecimal clock, @Nullable BigDecimal top, boolean keyed) {
        if (scale == CursorScale.NUMBER) {
            return null;
        }
        boolean daily = scale == CursorScale.DATE
                || (keyed && top != null && top.remainder(DAY).signum() == 0);
        return daily
                ? floor(keyed ? clock.subtract(WESTERNMOST) : clock, DAY).subtract(DAY)
                : floor(clock, BigDecimal.ONE).add(BigDecimal.ONE);
    }

    /**
     * For how long a clock in some zone may still show a value. Its digits tell the precision, which can be coarser than
     * the column's. A number may be the seconds since 1970.
     */
    private static BigDecimal timeLeft(CursorScale scale, BigDecimal top, BigDecimal clock) {
        BigDecimal tick = BigDecimal.ONE.movePointLeft(
                Math.max(0, top.stripTrailingZeros().scale()));
        BigDecimal left = top.add(tick).subtract(clock);
        if (scale != CursorScale.NUMBER
                && left.abs().compareTo(EASTERNMOST.add(WESTERNMOST).add(ZONE_STEP)) < 0) {
            left = left.subtract(floor(left, ZONE_STEP));
        }
        return scale != CursorScale.DATE && left.signum() > 0 && left.compareTo(LONGEST_WAIT) <= 0
                ? left
                : BigDecimal.ZERO;
    }

    private static BigDecimal since(long nanoTime, BigDecimal clock) {
        return clock.add(BigDecimal.valueOf(System.nanoTime() - nanoTime, 9));
    }

    private static BigDecimal floor(BigDecimal value, BigDecimal unit) {
        return value.divide(unit, 0, RoundingMode.FLOOR).multiply(unit);
    }
}
