package dev.millrace.engine.verify;

import dev.millrace.engine.verify.sort.Sorter;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.source.Split;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;

/**
 * Compares the rows of one table. A first pass sums their hashes by bucket, which settles an equal table. A second, on
 * the same snapshots, sorts the rows of the buckets that differ, so that those with one key meet.
 */
final class Comparison {
    // So few rows are sorted in memory, which costs less than reading them twice might.
    private static final long FEW_ROWS = 2000;

    private final Job job;
    private final Layout layout;
    private final Feed source;
    private final Feed target;
    private final LongAdder sourceRows = new LongAdder();
    private final LongAdder targetRows = new LongAdder();

    Comparison(Job job, Feed source, Feed target) {
        this.job = job;
        this.source = source;
        this.target = target;
        layout = source.layout();
    }

    Differences run(Findings findings) {
        long estimate = Math.max(source.scan().estimatedRows(), target.scan().estimatedRows());
        Sieve sieve = HasherSieve.between(source, target, estimate, job.method().serverHashes())
                .orElseGet(() -> new ValueSieve(Sieve.newSeed(estimate)));
        // Sums would not show a key that both ends repeat alike.
        boolean sortAll = (layout.sourceMayRepeatKeys() && layout.targetMayRepeatKeys())
                || (!sieve.inServers() && estimate > 0 && estimate <= FEW_ROWS);
        if (sortAll) {
            match(
                    findings,
                    (pass, feed, split, entries) ->
                            feed.scan().read(split, Sieve.collector(pass, feed, key -> true, entries)));
            return findings.conclude(sourceRows.sum(), targetRows.sum(), false);
        }

        Buckets wanted = new Buckets(sieve.seed().buckets());
        Buckets held = new Buckets(sieve.seed().buckets());
        Pass summing = new Pass(job, layout.plan().name());
        summing.run(List.of(source, target), (feed, split) -> {
            Buckets own = new Buckets(sieve.seed().buckets());
            sieve.sum(summing, feed, split, own);
            (feed.isTarget() ? held : wanted).addAll(own);
        });
        BitSet suspects = wanted.suspects(held);
        if (!suspects.isEmpty()) {
            match(findings, (pass, feed, split, entries) -> sieve.collect(pass, feed, split, suspects, entries));
            if (sourceRows.sum() != wanted.rows(suspects.stream())
                    || targetRows.sum() != held.rows(suspects.stream())) {
                throw new MillraceException(
                        "Reading " + layout.plan().name() + " a second time gave other rows. A query, view or"
                                + " filter must not depend on the clock or on chance, and a table without snapshots must be at rest.");
            }
        }
        return findings.conclude(wanted.rows(), held.rows(), sieve.inServers());
    }

    private interface Collecting {
        void collect(Pass pass, Feed feed, Split split, Consumer<byte[]> entries);
    }

    private void match(Findings findings, Collecting collecting) {
        try (Sorter sorter = job.newSorter()) {
            Pass pass = new Pass(job, layout.plan().name());
            pass.run(
                    List.of(source, target),
                    (feed, split) -> collecting.collect(pass, feed, split, entry -> {
                        (feed.isTarget() ? targetRows : sourceRows).increment();
                        sorter.add(entry);
                    }));
            match(findings, sorter.sorted());
        }
    }

    private void match(Findings findings, Iterator<byte[]> sorted) {
        RowMatcher matcher = matcher(findings);
        Entry previous = null;
        while (sorted.hasNext()) {
            job.control().throwIfCancelled();
            Entry row = new Entry(sorted.next(), layout);
            if (previous != null && !row.hasKeyOf(previous)) {
                matcher.finish();
                matcher = matcher(findings);
            }
            matcher.add(row);
            previous = row;
        }
        matcher.finish();
    }

    private RowMatcher matcher(Findings findings) {
        return layout.onePerKey() ? new LatestRow(findings) : new EveryRow(findings);
    }
}
