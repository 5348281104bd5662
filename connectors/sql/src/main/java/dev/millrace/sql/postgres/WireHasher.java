package dev.millrace.sql.postgres;

import dev.millrace.sdk.internal.values.RowDigest;
import dev.millrace.sdk.source.Emitter;
import dev.millrace.sdk.source.RowHasher;
import dev.millrace.sdk.source.Split;
import java.util.BitSet;

/** Hashes rows as binary COPY sends them, which takes half the work of decoding them first. */
record WireHasher(PostgresScan scan) implements RowHasher {
    @Override
    public String scheme() {
        return scan.forms();
    }

    @Override
    public void sum(Split split, Seed seed, Totals totals) {
        RowDigest digest = new RowDigest(seed);
        scan.read(
                split,
                "",
                (message, from) -> {
                    digest.addTo(totals, digest.hash(message, from, message.length));
                    return false;
                },
                rows -> {});
    }

    @Override
    public void read(Split split, Seed seed, BitSet buckets, Emitter emitter) {
        RowDigest digest = new RowDigest(seed);
        scan.read(split, "", (message, from) -> buckets.get(digest.hash(message, from, message.length)), emitter);
    }
}
