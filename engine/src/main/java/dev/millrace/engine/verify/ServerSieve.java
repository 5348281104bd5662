package dev.millrace.engine.verify;

import dev.millrace.sdk.source.RowHasher;
import dev.millrace.sdk.source.Split;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.Consumer;

/** Has two servers hash their own rows, and fetches only the buckets that differ. */
final class ServerSieve implements Sieve {
    // Each split sends a total for each bucket, which at this many is about a hundredth of its rows' bytes.
    private static final int BUCKETS = 1 << 12;
    // Fewer rows are fetched in about the time that it takes to try the link.
    private static final long MIN_ROWS = 20_000;
    // Hashing takes a server longer than sending does. It pays when each reader's share of the link is below this.
    private static final double BREAK_EVEN_BYTES_PER_SECOND = 50e6;
    private static final int FIRST_PROBE_BYTES = 64 << 10;
    private static final int LAST_PROBE_BYTES = 4 << 20;
    private static final double PATIENCE_SECONDS = 0.05;

    private final RowHasher source;
    private final RowHasher target;
    private final RowHasher.Seed seed = new RowHasher.Seed(HexFormat.of().formatHex(Sieve.newSalt()), BUCKETS);

    private ServerSieve(RowHasher source, RowHasher target) {
        this.source = source;
        this.target = target;
    }

    /** Empty unless both servers hash alike, and it is worth their while. */
    static Optional<Sieve> between(Feed source, Feed target, Method.ServerHashes choice) {
        RowHasher first = source.scan().hasher().orElse(null);
        RowHasher second = target.scan().hasher().orElse(null);
        Layout layout = source.layout();
        // A row's values pick its bucket, so the rows of a repeated key would not be fetched together.
        boolean possible = first != null
                && second != null
                && first.scheme().equals(second.scheme())
                && !layout.sourceMayRepeatKeys()
                && !layout.targetMayRepeatKeys()
                && layout.columns().stream()
                        .allMatch(column ->
                                column.written().type().holds(column.read().type()));
        if (first == null || second == null || !possible || choice == Method.ServerHashes.NEVER) {
            return Optional.empty();
        }
        boolean pays = choice == Method.ServerHashes.ALWAYS
                || (Math.max(source.scan().estimatedRows(), target.scan().estimatedRows()) >= MIN_ROWS
                        && (isSlow(first, source.readers()) || isSlow(second, target.readers())));
        return pays ? Optional.of(new ServerSieve(first, second)) : Optional.empty();
    }

    @Override
    public int buckets() {
        return BUCKETS;
    }

    @Override
    public void sum(Pass pass, Feed feed, Split split, Buckets totals) {
        hasher(feed).sum(split, seed, (bucket, rows, firstSum, secondSum) -> {
            pass.advance(rows);
            totals.add(feed.isTarget(), bucket, rows, firstSum, secondSum);
        });
    }

    @Override
    public void collect(Pass pass, Feed feed, Split split, BitSet buckets, Consumer<byte[]> entries) {
        hasher(feed).read(split, seed, buckets, Sieve.collector(pass, feed, key -> true, entries));
    }

    private RowHasher hasher(Feed feed) {
        return feed.isTarget() ? target : source;
    }

    /** Downloads more and more, until that proves the link fast or takes long enough to go by. */
    private static boolean isSlow(RowHasher server, Readers readers) {
        // Connecting is not to be timed.
        server.download(FIRST_PROBE_BYTES);
        for (int bytes = FIRST_PROBE_BYTES; bytes <= LAST_PROBE_BYTES; bytes *= 4) {
            long start = System.nanoTime();
            server.download(bytes);
            double seconds = (System.nanoTime() - start) / 1e9;
            if (bytes / seconds > BREAK_EVEN_BYTES_PER_SECOND * readers.count()) {
                return false;
            }
            if (seconds > PATIENCE_SECONDS) {
                break;
            }
        }
        return true;
    }
}
