package dev.millrace.sql.target;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.Rows;
import dev.millrace.sdk.state.Part;
import dev.millrace.sdk.state.Reject;
import dev.millrace.sdk.target.Refusal;
import dev.millrace.sdk.target.ShortcutFailedException;
import dev.millrace.sdk.target.Writer;
import dev.millrace.sql.jdbc.Isolation;
import dev.millrace.sql.jdbc.RefusedException;
import dev.millrace.sql.jdbc.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Streams rows to a database under a savepoint, and holds on to them until the database has accepted them. If it
 * refuses one, the held rows are written again in pieces until only the refused ones are left out.
 */
final class SqlWriter implements Writer {
    // Each flush stalls the server, so a whole split is held if the heap has room for every writer's.
    private static final long MAX_HELD_BYTES =
            Math.min(24 << 20, Runtime.getRuntime().maxMemory() / 32);

    private final SqlLoad load;
    private final Session session;
    private final Bulk.Channel channel;
    private final List<Batch> held = new ArrayList<>();
    private long heldBytes;
    private boolean sending;

    SqlWriter(SqlLoad load, Session session, Bulk bulk) {
        this.load = load;
        this.session = session;
        channel = bulk.open(session);
    }

    @Override
    public List<Refusal> write(Rows rows, @Nullable Batch batch) {
        begin();
        if (batch != null && channel.mayRefuse()) {
            if (held.isEmpty()) {
                session.savepoint();
            }
            held.add(batch);
            heldBytes += batch.memory();
        }
        try {
            sending = true;
            channel.send(rows, batch == null);
        } catch (RefusedException refusal) {
            return recover(refusal);
        }
        List<Refusal> refusals = heldBytes < MAX_HELD_BYTES && !channel.needsCommit() ? List.of() : flush();
        if (channel.needsCommit()) {
            // Part of a split becomes durable, so the completed splits no longer say what is staged.
            commit(() -> load.ledger().forbidResume(session));
        }
        return refusals;
    }

    @Override
    public List<Refusal> flush() {
        if (!sending) {
            return List.of();
        }
        try {
            load.written().addAndGet(channel.finish());
        } catch (RefusedException refusal) {
            return recover(refusal);
        }
        if (!held.isEmpty()) {
            session.releaseSavepoint();
        }
        forgetHeld();
        return List.of();
    }

    @Override
    public void keep(List<Reject> rejects) {
        begin();
        load.ledger().addRejects(session, rejects);
    }

    @Override
    public void commit(List<Part> parts) {
        if (load.route() != Route.DIRECT && session.inTransaction()) {
            commit(() -> load.ledger().addParts(session, load.isResumable() ? parts : List.of()));
        }
    }

    private void commit(Runnable record) {
        try {
            channel.commit(() -> {
                load.ledger().fence(session);
                record.run();
                session.commit();
            });
        } catch (RefusedException refusal) {
            requireNoRepeatedKey(refusal);
            throw refusal;
        }
    }

    @Override
    public void close() {
        channel.close();
        if (load.route() != Route.DIRECT) {
            session.close();
        }
    }

    private void begin() {
        if (!session.inTransaction()) {
            session.begin();
            load.ledger().mark(session);
        }
    }

    private List<Refusal> recover(RefusedException first) {
        if (held.isEmpty()) {
            throw new ShortcutFailedException("A row that passed through was refused: " + first.getMessage(), first);
        }
        requireNoRepeatedKey(first);
        session.rollBackToSavepoint();
        List<Refusal> refusals = new ArrayList<>();
        for (Batch batch : held) {
            if (refusals.size() <= load.request().maxRejects()) {
                isolate(batch, refusals);
            }
        }
        forgetHeld();
        return refusals;
    }

    private void isolate(Batch batch, List<Refusal> refusals) {
        Isolation.Range range = (from, to) -> {
            channel.send(
                    load.encode(
                            batch.select(IntStream.range((int) from, (int) to).toArray())),
                    false);
            return channel.finish();
        };
        Isolation.Listener listener = (row, refusal) -> {
            requireNoRepeatedKey(refusal);
            refusals.add(Refusal.of(batch, (int) row, refusal.getMessage()));
            return refusals.size() <= load.request().maxRejects();
        };
        load.written()
                .addAndGet(new Isolation(session, range, listener)
                        .write(0, batch.size())
                        .written());
    }

    /** The last row of a key must win, and only a stage can arrange that. */
    private void requireNoRepeatedKey(RefusedException refusal) {
        if (refusal.isKeyConflict() && !load.request().table().key().isEmpty()) {
            throw new ShortcutFailedException("A key is repeated: " + refusal.getMessage(), refusal);
        }
    }

    private void forgetHeld() {
        held.clear();
        heldBytes = 0;
        sending = false;
    }
}
