package dev.millrace.engine.verify;

import dev.millrace.sdk.source.RowHasher;
import dev.millrace.sdk.source.Split;
import java.util.BitSet;
import java.util.Optional;
import java.util.function.Consumer;

/** Leaves the hashing to two connectors that have the rows in one form, and decodes only the buckets that differ. */
record HasherSieve(RowHasher source, RowHasher target, RowHasher.Seed seed, boolean inServers) implements Sieve {
    // Fewer rows are fetched in about the time that it takes to try the link.
    private static final long MIN_ROWS_FOR_SERVERS = 20_000;
    // Hashing takes a server longer than sending does. It pays below these bytes a second for each reader.
    private static final double BREAK_EVEN = 40e6;
    private static final double PORTABLE_BREAK_EVEN = 16e6;

    /** Empty unless both ends hash alike. */
    static Optional<Sieve> between(Feed source, Feed target, long estimatedRows, Method.ServerHashes choice) {
        Layout layout = source.layout();
        // A row's values pick its bucket, so the rows of a repeated key would not be looked at together.
        if (layout.sourceMayRepeatKeys()
                || layout.targetMayRepeatKeys()
                || !layout.columns().stream()
                        .allMatch(column ->
                                column.written().type().holds(column.read().type()))) {
            return Optional.empty();
        }
        for (RowHasher.Place place : RowHasher.Place.values()) {
            RowHasher first = source.scan().hasher(place).orElse(null);
            RowHasher second = target.scan().hasher(place).orElse(null);
            if (first == null || second == null || !first.scheme().equals(second.scheme())) {
                continue;
            }
            if (place == RowHasher.Place.CLIENT) {
                return Optional.of(new HasherSieve(first, second, Sieve.newSeed(estimatedRows), false));
            }
            double breakEven = place == RowHasher.Place.SERVER ? BREAK_EVEN : PORTABLE_BREAK_EVEN;
            boolean worthTrying = choice == Method.ServerHashes.AUTO && estimatedRows >= MIN_ROWS_FOR_SERVERS;
            if (choice == Method.ServerHashes.ALWAYS
                    || (worthTrying
                            && (source.readers().link().isSlowerThan(breakEven, first)
                                    || target.readers().link().isSlowerThan(breakEven, second)))) {
                // A server sends a total for each bucket of each split, so it gets the fewest buckets.
                return Optional.of(new HasherSieve(first, second, Sieve.newSeed(0), true));
            }
        }
        return Optional.empty();
    }

    @Override
    public void sum(Pass pass, Feed feed, Split split, Buckets totals) {
        var counting = new RowHasher.Totals() {
            private static final int ROWS_PER_STEP = 4096;

            long uncounted;

            @Override
            public void add(int bucket, long rows, long firstSum, long secondSum) {
                totals.add(bucket, rows, firstSum, secondSum);
                uncounted += rows;
                if (uncounted >= ROWS_PER_STEP) {
                    pass.advance(uncounted);
                    uncounted = 0;
                }
            }
        };
        hasher(feed).sum(split, seed, counting);
        pass.advance(counting.uncounted);
    }

    @Override
    public void collect(Pass pass, Feed feed, Split split, BitSet buckets, Consumer<byte[]> entries) {
        hasher(feed).read(split, seed, buckets, Sieve.collector(pass, feed, key -> true, entries));
    }

    private RowHasher hasher(Feed feed) {
        return feed.isTarget() ? target : source;
    }
}
