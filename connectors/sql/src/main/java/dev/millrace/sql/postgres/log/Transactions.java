package dev.millrace.sql.postgres.log;

import dev.millrace.sdk.change.ChangeSink;
import dev.millrace.sdk.change.LostPositionException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Takes pgoutput's messages, and passes on the transactions between a position and a goal. */
final class Transactions {
    static final Instant EPOCH = Instant.parse("2000-01-01T00:00:00Z");

    private final LogPosition from;
    private final long goal;
    private final Relations relations;
    private final ChangeSink sink;
    private long lsn;
    private long lastCommit;
    private long lastTime;
    private boolean expectsLast;
    private boolean inTransaction;
    private boolean delivering;
    private boolean done;

    /** For messages that begin where the slot is {@code confirmed}, which may be well before the position. */
    Transactions(LogPosition from, long confirmed, long goal, Relations relations, ChangeSink sink) {
        this.from = from;
        this.goal = goal;
        this.relations = relations;
        this.sink = sink;
        lsn = from.lsn();
        lastCommit = from.lastCommit();
        lastTime = from.lastTime();
        expectsLast = from.lastTime() != 0 && confirmed <= from.lastCommit();
    }

    boolean isDone() {
        return done;
    }

    void accept(ByteBuffer message) {
        byte type = message.get();
        switch (type) {
            case 'B' -> begin(message.getLong(), message.getLong());
            case 'C' -> commit(message);
            case 'R' -> relations.describe(message);
            case 'I', 'U', 'D', 'T' -> {
                if (delivering) {
                    relations.change(type, message, lastCommit);
                }
            }
            default -> {
                // Types and origins are of no use here.
            }
        }
    }

    /** Hears that every transaction which commits before a place has been sent. */
    void passed(long place) {
        if (!inTransaction && !done && place >= lsn) {
            requireSameHistory(!expectsLast);
            lsn = Math.max(lsn, Math.min(place, goal));
            done = place >= goal;
            mark(Instant.now());
        }
    }

    private void begin(long commit, long time) {
        if (commit >= goal) {
            passed(commit);
        } else if (commit >= from.lsn()) {
            requireSameHistory(!expectsLast);
            delivering = true;
            lastCommit = commit;
            lastTime = time;
        } else if (commit >= from.lastCommit()) {
            requireSameHistory(commit == from.lastCommit() && time == from.lastTime());
            expectsLast = false;
        }
        inTransaction = true;
    }

    private void commit(ByteBuffer message) {
        if (delivering) {
            lsn = message.getLong(message.position() + 1 + Long.BYTES);
            mark(EPOCH.plus(lastTime, ChronoUnit.MICROS));
        }
        inTransaction = false;
        delivering = false;
    }

    private void mark(Instant time) {
        sink.mark(new LogPosition(from.history(), lsn, lastCommit, lastTime).toString(), time);
    }

    private static void requireSameHistory(boolean same) {
        if (!same) {
            throw new LostPositionException(
                    "The source's log is not the one that the target was brought up to date from, as when the source was restored");
        }
    }
}
