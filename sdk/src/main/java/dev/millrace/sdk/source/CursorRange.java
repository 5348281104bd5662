package dev.millrace.sdk.source;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * Picks rows by their cursor.
 *
 * @param values whether it has any row with a value. If not, the bounds mean nothing.
 * @param low null for no bound, as {@code high} is
 * @param nulls whether it has the rows without a value
 */
public record CursorRange(
        boolean values, @Nullable Bound low, @Nullable Bound high, boolean nulls) {
    /** Every row that has a value. */
    public static final CursorRange VALUES = new CursorRange(true, null, null, false);

    public static final CursorRange NOTHING = new CursorRange(false, null, null, false);

    /** One end of a range, on the column's {@link CursorScale}. */
    public record Bound(BigDecimal value, boolean inclusive) {}

    /** This range with another lower end, which it leaves out; null for none. */
    public CursorRange above(@Nullable BigDecimal value) {
        return new CursorRange(values, value == null ? null : new Bound(value, false), high, nulls);
    }

    public CursorRange atLeast(BigDecimal value) {
        return new CursorRange(values, new Bound(value, true), high, nulls);
    }

    public CursorRange below(BigDecimal value) {
        return new CursorRange(values, low, new Bound(value, false), nulls);
    }

    public CursorRange atMost(BigDecimal value) {
        return new CursorRange(values, low, new Bound(value, true), nulls);
    }

    public CursorRange withNulls() {
        return new CursorRange(values, low, high, true);
    }

    /** Whether it has a row with this cursor. */
    public boolean contains(@Nullable BigDecimal value) {
        return value == null
                ? nulls
                : values
                        && (low == null || value.compareTo(low.value()) >= (low.inclusive() ? 0 : 1))
                        && (high == null || high.value().compareTo(value) >= (high.inclusive() ? 0 : 1));
    }
}
