package dev.millrace.sql.generic.load;

import static java.util.Objects.requireNonNull;

import dev.millrace.sdk.target.Refusal;
import dev.millrace.sql.jdbc.Isolation;
import dev.millrace.sql.jdbc.RefusedException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** The inserts, updates or deletes of one table that are still to be done, as places in its stage. */
final class Step {
    // Rows that are refused at first may go in later, so more are worth finding than may be rejected in the end.
    private static final long MIN_PATIENCE = 10_000;

    private final Bench bench;
    private final BitSet left;
    private final ToLongFunction<int[]> statement;
    private final Map<Integer, RefusedException> reasons = new TreeMap<>();
    private final long size;
    private final long patience;
    private long changed;
    private long refused;
    private boolean backwards = true;

    /** Makes a step, which is {@code selfReferring} if any number of its rows may have to wait for others. */
    Step(Bench bench, BitSet places, boolean selfReferring, ToLongFunction<int[]> statement) {
        this.bench = bench;
        this.statement = statement;
        left = places;
        size = places.cardinality();
        patience = selfReferring ? Long.MAX_VALUE : Math.max(MIN_PATIENCE, bench.enoughRefusals());
    }

    BitSet left() {
        return (BitSet) left.clone();
    }

    long size() {
        return size;
    }

    /** How many rows the database says that it changed. */
    long changed() {
        return changed;
    }

    /** How many rows the database accepted and yet did not change. */
    long swallowed() {
        return size - left.cardinality() - changed;
    }

    /** Why the first rows that are left were refused when last tried. */
    Collection<RefusedException> reasons() {
        return reasons.values();
    }

    /** Notes that some rows have been written in another way. */
    void completed(BitSet places) {
        changed += places.cardinality();
        left.andNot(places);
        places.stream().forEach(reasons::remove);
    }

    /** Tries the rows that are left, by turns in each direction, since a row may wait for a neighbour on either side. */
    void run() {
        backwards = !backwards;
        reasons.clear();
        refused = 0;
        int next = following(backwards ? left.length() : -1);
        while (next >= 0 && refused < patience) {
            int[] page = IntStream.iterate(next, place -> place >= 0, this::following)
                    .limit(Bench.PAGE_ROWS)
                    .toArray();
            next = following(page[page.length - 1]);
            write(page);
        }
    }

    List<Refusal> refusals() {
        BitSet explained = new BitSet();
        reasons.keySet().forEach(explained::set);
        if (explained.cardinality() < Math.min(left.cardinality(), bench.enoughRefusals())) {
            throw new IllegalStateException("Rows of " + bench.name() + " were neither written nor refused");
        }
        return bench.refusals(
                explained, place -> requireNonNull(reasons.get(place)).getMessage());
    }

    private int following(int place) {
        return backwards ? left.previousSetBit(place - 1) : left.nextSetBit(place + 1);
    }

    private void write(int[] page) {
        IntStream.of(page).forEach(left::clear);
        Isolation.Range range = (from, to) -> statement.applyAsLong(Arrays.copyOfRange(page, (int) from, (int) to));
        Isolation.Listener listener = (row, refusal) -> {
            left.set(page[(int) row]);
            if (refused++ < bench.enoughRefusals()) {
                reasons.put(page[(int) row], refusal);
            }
            return true;
        };
        changed += new Isolation(bench.session, range, listener)
                .write(0, page.length)
                .written();
    }
}
