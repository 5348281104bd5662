package dev.millrace.sql.mysql.binlog;

import dev.millrace.sdk.change.ChangeSink;
import dev.millrace.sql.mysql.binlog.event.Dump;
import dev.millrace.sql.mysql.binlog.event.Event;
import dev.millrace.sql.mysql.binlog.event.Place;
import dev.millrace.sql.mysql.binlog.event.Position;
import dev.millrace.sql.mysql.binlog.statement.Effect;
import dev.millrace.sql.mysql.binlog.statement.Statements;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Reads the log from a position, keeps track of where transactions end, and marks there. For one reading. */
final class LogReader {
    // A target on this server logs each position that it stores, so marks without changes must not chase one another.
    private static final long QUIET_MARK_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final Origin origin;
    private final Router router;
    private final ChangeSink sink;
    private final Statements statements;
    private final Prepared prepared;
    // These, and givenAtStart and givenAtMark, are what the router had given at the time.
    private final Map<String, Long> savepoints = new HashMap<>();
    private long givenAtStart;
    private long givenAtMark;
    private State state = State.BETWEEN;
    private boolean fileEnded;
    private final Position start;
    private long markedAt = System.nanoTime();

    private enum State {
        BETWEEN,
        /** After a GTID, which one statement may be all of. */
        ANNOUNCED,
        IN_TRANSACTION
    }

    LogReader(Origin origin, Router router, Position start, ChangeSink sink) {
        this.origin = origin;
        this.router = router;
        this.sink = sink;
        this.start = start;
        statements = new Statements(origin.sessions());
        prepared = new Prepared(origin, statements, start.place());
    }

    /** Reads up to a place, or for ever, and returns the first end of a transaction that is not before it. */
    Position read(@Nullable Place goal) {
        Position reached = start;
        try (Dump dump = Dump.resume(origin.dumps(), start, goal == null)) {
            dump.wantRowsOf(table -> prepared.isCollecting() || router.wantsRows(table));
            while (goal == null || reached.place().compareTo(goal) < 0) {
                Event event = dump.next();

                accept(event);
                if (state != State.BETWEEN || !dump.isResumable()) {
                    continue;
                }
                // The position stays before a file's last event, so that the next reading can tell its end from a
                // crash.
                if (!fileEnded) {
                    reached = dump.position();
                }
                boolean news = router.given() > givenAtMark;
                if ((news && (sink.wantsMark() || (goal == null && !dump.isReady())))
                        || System.nanoTime() - markedAt > QUIET_MARK_NANOS) {
                    mark(reached, event, goal);
                }
            }
        }
        return reached;
    }

    private void mark(Position reached, Event last, @Nullable Place goal) {
        if (goal != null && reached.place().compareTo(goal) >= 0) {
            return;
        }
        sink.mark(
                reached.toString(),
                last.kind() == Event.Kind.HEARTBEAT ? Instant.now() : Instant.ofEpochSecond(last.time()));
        givenAtMark = router.given();
        markedAt = System.nanoTime();
    }

    private void accept(Event event) {
        List<Effect> effects = event.kind() == Event.Kind.QUERY ? statements.effects(event) : List.of();
        if (prepared.holds(event, effects)) {
            state = State.IN_TRANSACTION;
            return;
        }
        switch (event.kind()) {
            case GTID -> {
                abandon();
                state = event.begins() ? State.IN_TRANSACTION : State.ANNOUNCED;
            }
            case TABLE_MAP -> {
                state = State.IN_TRANSACTION;
                router.map(event);
            }
            case INSERT, UPDATE, DELETE -> router.rows(event);
            case QUERY -> {
                for (Effect effect : effects) {
                    if (effect instanceof Effect.Control control) {
                        steer(control);
                    } else {
                        router.apply(effect);
                    }
                }
                endUnlessInTransaction();
            }
            case COMMIT -> end();
            case XA_PREPARE -> {
                if (event.commitsXa()) {
                    commitPrepared(prepared.lastId());
                }
                end();
            }
            case PAYLOAD -> {
                router.reloadAll("a session compressed its transaction, with binlog_transaction_compression");
                end();
            }
            case INCIDENT -> {
                router.reloadAll("the source failed to log some changes");
                endUnlessInTransaction();
            }
            case END_OF_FILE -> fileEnded = true;
            case FORMAT -> {
                abandon();
                if (!fileEnded && !origin.durable()) {
                    router.reloadAll(
                            "the source crashed, and without sync_binlog = 1 its binlog may lack the last changes");
                }
                fileEnded = false;
            }
            case HEARTBEAT, OTHER, UNKNOWN -> {}
        }
    }

    private void steer(Effect.Control control) {
        switch (control.step()) {
            case BEGIN, XA_START, XA_END -> state = State.IN_TRANSACTION;
            case COMMIT -> end();
            case ROLLBACK -> abandon();
            case SAVEPOINT -> savepoints.put(control.name(), router.given());
            // The rows that it undid are logged only if the transaction also did something that cannot be undone.
            case ROLLBACK_TO ->
                router.undo(
                        savepoints.getOrDefault(control.name(), givenAtStart),
                        "the binlog has rows for it that were then rolled back");
            case XA_COMMIT -> {
                commitPrepared(control.name());
                end();
            }
            case XA_ROLLBACK -> {
                prepared.rollBack(control.name());
                end();
            }
        }
    }

    private void commitPrepared(String id) {
        state = State.IN_TRANSACTION;
        String tooLarge = "an XA transaction was too large to hold until its commit";
        prepared.commit(id)
                .ifPresentOrElse(
                        held -> held.events()
                                .ifPresentOrElse(
                                        events -> events.forEach(this::accept),
                                        () -> held.tables()
                                                .ifPresentOrElse(
                                                        tables -> tables.forEach(
                                                                table -> router.rewrite(table, tooLarge)),
                                                        () -> router.reloadAll(tooLarge))),
                        () -> router.reloadAll("an XA transaction was committed whose rows the binlog no longer has"));
    }

    /** Ends a transaction, if there is one, that has not committed. */
    private void abandon() {
        if (state != State.BETWEEN) {
            router.undo(givenAtStart, "the binlog has rows for it that were never committed");
            end();
        }
    }

    private void endUnlessInTransaction() {
        if (state != State.IN_TRANSACTION) {
            end();
        }
    }

    private void end() {
        state = State.BETWEEN;
        givenAtStart = router.given();
        savepoints.clear();
        router.tidy();
    }
}
