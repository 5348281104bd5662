package dev.millrace.sql.state;

import dev.millrace.sdk.error.TransientException;
import dev.millrace.sdk.internal.Digests;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.state.Checkpoint;
import dev.millrace.sdk.state.Claim;
import dev.millrace.sdk.state.Counts;
import dev.millrace.sdk.state.FencedException;
import dev.millrace.sdk.state.Mode;
import dev.millrace.sdk.state.Part;
import dev.millrace.sdk.state.Published;
import dev.millrace.sdk.state.Reject;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One claim's entries in the state tables, changed inside the caller's transaction. */
public final class Ledger {
    private final StateTables tables;
    private final StateDialect dialect;
    private final Claim claim;
    private final long token;

    Ledger(StateTables tables, StateDialect dialect, Claim claim) {
        this.tables = tables;
        this.dialect = dialect;
        this.claim = claim;
        token = token(claim.flow(), claim.table());
    }

    /** A number that stands for this flow and table, in every run. */
    public long token() {
        return token;
    }

    static long token(String flow, TableName table) {
        return digest(flow + '\0' + table.schema() + '\0' + table.name());
    }

    /** Lets a newer claim end the current transaction. */
    public void mark(Session session) {
        dialect.mark(session, token());
    }

    /** Checks the epoch, and keeps it from rising until the transaction ends. Nothing commits without this. */
    public void fence(Session session) {
        requireNewest(
                execute(session, "UPDATE " + tables.state() + " SET epoch = epoch", " AND epoch = " + claim.epoch()));
    }

    private void requireNewest(long rowsWithItsEpoch) {
        if (rowsWithItsEpoch != 1) {
            throw new FencedException(claim.table());
        }
    }

    /** Marks and fences the transaction, and keeps the epoch from rising even across definitions that commit. */
    public void guard(Session session) {
        mark(session);
        dialect.guard(session, token());
        fence(session);
    }

    /** Starts a load from nothing. A later one with the same key may resume it. */
    public void begin(Session session, String resumeKey) {
        clear(session, Long.toHexString(digest(resumeKey)));
    }

    /** Makes the next run start this load again. */
    public void forbidResume(Session session) {
        execute(session, "UPDATE " + tables.state() + " SET loading = '-'", "");
    }

    public void abandon(Session session) {
        clear(session, null);
    }

    /** What an unfinished load with this key has staged. */
    public List<Part> parts(Session session, String resumeKey) {
        List<String> loading = session.strings("SELECT loading FROM " + tables.state() + StateTables.OF_FLOW, owner());
        if (!loading.contains(Long.toHexString(digest(resumeKey)))) {
            return List.of();
        }
        return session.query(
                "SELECT \"position\", rows_read, rows_rejected, rows_keyless FROM " + tables.parts()
                        + StateTables.OF_FLOW,
                row -> new Part(row.getString(1), row.getLong(2), row.getLong(3), row.getLong(4)),
                owner());
    }

    public void addParts(Session session, List<Part> parts) {
        session.executeAll(
                "INSERT INTO " + tables.parts() + " VALUES (" + Sql.marks(7) + ")",
                parts.stream()
                        .map(part -> owned(part.position(), part.read(), part.rejected(), part.keyless()))
                        .toList());
    }

    public void addRejects(Session session, List<Reject> rejects) {
        rejects(session).add(rejects);
    }

    private RejectLog rejects(Session session) {
        return new RejectLog(session, tables, dialect, claim.flow(), claim.table());
    }

    /** Records a publication, under the fence. */
    public void publish(Session session, Checkpoint checkpoint) {
        Published published = checkpoint.published();
        Counts counts = published.counts();
        // Moving a position says nothing about whose rows a table holds, and a place for one holds none.
        boolean takesOver = (checkpoint.overtaken() == null || counts.read() > 0)
                && !claim.table().name().startsWith(TableName.RESERVED_PREFIX);
        requireNewest(session.execute(
                "UPDATE " + tables.state() + " SET " + (takesOver ? "latest = " + dialect.truth(true) + ", " : "")
                        + "loading = NULL, run = ?, source = ?, definition = ?, \"mode\" = ?, \"identity\" = ?, created = ?,"
                        + " \"position\" = ?, published_at = ?, rows_read = ?, rows_written = ?, rows_deleted = ?, rows_skipped = ?, rows_rejected = ?"
                        + StateTables.OF_FLOW + " AND epoch = " + claim.epoch(),
                owner(
                        published.run(),
                        published.source(),
                        published.definition(),
                        published.mode().toString(),
                        published.identity(),
                        published.created(),
                        published.position(),
                        published.time().toString(),
                        counts.read(),
                        counts.written(),
                        counts.deleted(),
                        counts.skipped(),
                        counts.rejected())));
        long others = !takesOver
                ? 0
                : session.execute(
                        "UPDATE " + tables.state() + " SET latest = " + dialect.truth(false)
                                + " WHERE flow <> ? AND schema_name = ? AND table_name = ?",
                        owner());
        // A table that no run has had before has only its own rejects.
        boolean overtakes =
                checkpoint.overtaken() != null && !checkpoint.overtaken().isEmpty();
        if (claim.epoch() > 1 || others > 0 || counts.rejected() > 0 || overtakes) {
            rejects(session).publish(checkpoint);
        }
        recordContent(session, checkpoint);
        new NoteTable(tables, claim.flow(), claim.table()).write(session, dialect, checkpoint.notes());
        execute(session, "DELETE FROM " + tables.parts(), "");
    }

    private void recordContent(Session session, Checkpoint checkpoint) {
        Published published = checkpoint.published();
        TableName table = claim.table();
        if (checkpoint.replacesContent()) {
            session.execute("DELETE FROM " + tables.loaded() + StateTables.OF_TABLE, table.schema(), table.name());
        }
        long added = dialect.addIfAbsent(
                session,
                tables.loaded(),
                checkpoint.fingerprints().stream().map(this::owned).toList());
        if (added < checkpoint.fingerprints().size()
                && published.mode() == Mode.APPEND
                && published.counts().written() > 0) {
            throw new TransientException("Another flow has just appended the same content to " + table + ".");
        }
    }

    private void clear(Session session, @Nullable String loading) {
        execute(session, "DELETE FROM " + tables.parts(), "");
        execute(session, "DELETE FROM " + tables.rejects(), " AND run IS NULL");
        session.execute("UPDATE " + tables.state() + " SET loading = ?" + StateTables.OF_FLOW, owner(loading));
    }

    private long execute(Session session, String statement, String condition) {
        return session.execute(statement + StateTables.OF_FLOW + condition, owner());
    }

    /** Parameters that end with the flow, schema and table. */
    private @Nullable Object[] owner(@Nullable Object... first) {
        List<@Nullable Object> parameters = new ArrayList<>(Arrays.asList(first));
        parameters.addAll(owned());
        return parameters.toArray();
    }

    /** Parameters that start with the flow, schema and table. */
    private List<@Nullable Object> owned(@Nullable Object... rest) {
        List<@Nullable Object> parameters = new ArrayList<>(
                List.of(claim.flow(), claim.table().schema(), claim.table().name()));
        parameters.addAll(Arrays.asList(rest));
        return parameters;
    }

    static long digest(String text) {
        return Digests.numberFor(text);
    }
}
