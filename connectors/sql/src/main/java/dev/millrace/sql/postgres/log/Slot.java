package dev.millrace.sql.postgres.log;

import static java.util.Objects.requireNonNull;

import dev.millrace.sdk.change.LostPositionException;
import dev.millrace.sdk.error.TransientException;
import dev.millrace.sdk.internal.Futures;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sessions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The replication slot that makes the server keep a flow's log. */
record Slot(Sessions sessions, Sessions replication, String name, Consumer<String> notices) {
    private static final Duration GLANCE = Duration.ofMillis(200);
    private static final int GLANCES_BEFORE_NOTICE = 15;
    private static final int RELEASE_TRIES = 500;
    private static final int CONFIRMATION_TRIES = 100;

    /**
     * How the server stands.
     *
     * @param confirmed where the slot is; 0 if there is none, or its log is gone
     * @param end how far the log is on disk
     * @param held the bytes of log that the slot keeps
     */
    record State(String history, long confirmed, boolean exists, long end, long held) {}

    State state() {
        return sessions.with(session -> session.query(
                        """
                SELECT system_identifier || '/' || ('x' || left(pg_walfile_name(pg_current_wal_lsn()), 8))::bit(32)::int,
                  CASE WHEN restart_lsn IS NOT NULL AND database = current_database() AND to_jsonb(s) ->> 'wal_status' IS DISTINCT FROM 'lost'
                    THEN confirmed_flush_lsn ELSE '0/0' END,
                  slot_name IS NOT NULL, pg_current_wal_flush_lsn(), coalesce(pg_current_wal_lsn() - restart_lsn, 0)::bigint
                FROM pg_control_system() LEFT JOIN pg_replication_slots s ON slot_name = ?""",
                        row -> new State(
                                row.getString(1),
                                LogPosition.lsn(row.getString(2)),
                                row.getBoolean(3),
                                LogPosition.lsn(row.getString(4)),
                                row.getLong(5)),
                        name)
                .get(0));
    }

    /** The state, if all changes after a position can be had. */
    State require(LogPosition position) {
        State state = state();
        if (!state.history().equals(position.history())) {
            throw new LostPositionException(
                    "The source is another server than before, or was restored or failed over: its identifier and timeline were "
                            + position.history() + ", and are " + state.history());
        }
        if (state.confirmed() == 0) {
            throw new LostPositionException(
                    state.exists()
                            ? "The server has dropped log that the replication slot " + name
                                    + " needed, as max_slot_wal_keep_size allows"
                            : "The replication slot " + name + " is gone");
        }
        if (state.confirmed() > position.lsn()) {
            throw new LostPositionException("The replication slot " + name
                    + " is ahead of the target, as when that was restored or something else has read the slot");
        }
        if (state.end() < position.lsn()) {
            throw new LostPositionException(
                    "The source's log ends before the target's position, as when it was restored");
        }
        return state;
    }

    /** A place after all that has been committed, which a commit that does not wait for the disk may not have reached yet. */
    long present() {
        return sessions.with(session -> {
            if (session.number("SELECT (pg_current_wal_insert_lsn() > pg_current_wal_flush_lsn())::int") == 1) {
                session.execute(
                        "BEGIN; SET LOCAL synchronous_commit = local; SELECT pg_logical_emit_message(true, 'millrace', ''); COMMIT");
            }
            return LogPosition.lsn(
                    session.strings("SELECT pg_current_wal_flush_lsn()").get(0));
        });
    }

    /** Makes the slot, and returns where it starts. */
    long create() {
        return create(name + " LOGICAL pgoutput NOEXPORT_SNAPSHOT", new LogCapture.Borrower(0, snapshot -> {}));
    }

    /** Lends a snapshot and returns its place in the log. Only a new slot can say that, so there is one for the moment. */
    long snapshot(LogCapture.Borrower borrower) {
        return create(
                name + "_" + Long.toHexString(System.nanoTime()) + " TEMPORARY LOGICAL pgoutput EXPORT_SNAPSHOT",
                borrower);
    }

    /** Waits a moment for the server to take note of a confirmation, and says whether it has. */
    boolean reaches(long lsn) {
        try (Session session = sessions.open()) {
            return IntStream.range(0, CONFIRMATION_TRIES)
                    .anyMatch(tries -> session.strings(
                                    "SELECT pg_sleep(0.002) FROM pg_replication_slots WHERE slot_name = ? AND confirmed_flush_lsn < ?::pg_lsn",
                                    name,
                                    LogPosition.text(lsn))
                            .isEmpty());
        }
    }

    void advance(long lsn) {
        sessions.with(session -> session.execute(
                "SELECT pg_replication_slot_advance(slot_name, ?::pg_lsn) FROM pg_replication_slots WHERE slot_name = ? AND confirmed_flush_lsn < ?::pg_lsn",
                LogPosition.text(lsn),
                name,
                LogPosition.text(lsn)));
    }

    /** Ends the connection of an earlier run that is paused or cut off, and waits for the slot to be free. */
    void release() {
        try (Session session = sessions.open()) {
            String holder =
                    "SELECT pg_terminate_backend(active_pid), pg_sleep(0.01) FROM pg_replication_slots WHERE active AND slot_name = ?";
            for (int tries = 0; !session.strings(holder, name).isEmpty(); tries++) {
                if (tries == RELEASE_TRIES) {
                    throw new TransientException("The replication slot " + name + " is in use.");
                }
            }
        }
    }

    /** Returns whether it was there. */
    boolean drop() {
        release();
        return !sessions.with(session -> session.strings(
                        "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE slot_name = ?",
                        name))
                .isEmpty();
    }

    private long create(String definition, LogCapture.Borrower borrower) {
        try (Session session = replication.open()) {
            session.discard();
            long process = session.number("SELECT pg_backend_pid()");
            CompletableFuture<List<String>> made = Futures.start(
                    "millrace-slot",
                    () -> session.query(
                                    "CREATE_REPLICATION_SLOT " + definition,
                                    row -> List.of(row.getString(2), String.valueOf(row.getString(3))))
                            .get(0));
            List<String> slot = await(made, process, borrower.lockHolder());
            borrower.adopt().accept(slot.get(1));
            return LogPosition.lsn(slot.get(0));
        }
    }

    /** A new slot waits for open transactions. One of those may wait for the source's locks, which the server cannot see. */
    private <T> T await(CompletableFuture<T> work, long process, long lockHolder) {
        try (Session session = sessions.open()) {
            for (int glance = 1; ; glance++) {
                try {
                    return work.get(GLANCE.toMillis(), TimeUnit.MILLISECONDS);
                } catch (TimeoutException waiting) {
                    if (lockHolder != 0
                            && session.any("pg_locks WHERE NOT granted AND " + lockHolder
                                    + " = ANY (pg_blocking_pids(pid))")) {
                        throw new TransientException(
                                "A change to a table's definition is waiting for the snapshot, which gives way.");
                    }
                    if (glance % GLANCES_BEFORE_NOTICE == 0) {
                        session.strings("SELECT unnest(pg_blocking_pids(" + process + "))")
                                .forEach(blocker -> notices.accept("The snapshot is waiting for "
                                        + (blocker.equals("0")
                                                ? "a prepared transaction"
                                                : "the transaction of server process " + blocker)
                                        + " to end."));
                    }
                }
            }
        } catch (ExecutionException wrapper) {
            throw Futures.unchecked(requireNonNull(wrapper.getCause()));
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        } finally {
            if (!work.isDone()) {
                replication.interrupt();
            }
        }
    }
}
