package dev.millrace.engine.verify;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.internal.values.RowDigest;
import dev.millrace.sdk.source.RowHasher;
import dev.millrace.sdk.source.Split;
import java.util.BitSet;
import java.util.function.Consumer;

/**
 * Hashes every row's values in their normal form, which works between any two ends. A row's key picks its bucket, so all
 * rows of one key are looked at together.
 */
record ValueSieve(RowHasher.Seed seed) implements Sieve {
    @Override
    public boolean inServers() {
        return false;
    }

    @Override
    public void sum(Pass pass, Feed feed, Split split, Buckets totals) {
        RowDigest digest = new RowDigest(seed);

        ByteSink bytes = new ByteSink(256);
        feed.scan().read(split, pass.emitter(batch -> {
            Encoder encoder = feed.encode(batch);
            for (int row = 0; row < batch.size(); row++) {
                bytes.resize(0);
                int bucket = bucketOf(encoder.putKey(row, bytes));
                encoder.putOthers(row, bytes);
                digest.hash(bytes.array(), 0, bytes.size());
                digest.addTo(totals, bucket);
                if (encoder.problem(row) != null) {
                    totals.suspect(bucket);
                }
            }
        }));
    }

    @Override
    public void collect(Pass pass, Feed feed, Split split, BitSet wanted, Consumer<byte[]> entries) {
        feed.scan().read(split, Sieve.collector(pass, feed, key -> wanted.get(bucketOf(key)), entries));
    }

    private int bucketOf(int key) {
        return key & (seed.buckets() - 1);
    }
}
