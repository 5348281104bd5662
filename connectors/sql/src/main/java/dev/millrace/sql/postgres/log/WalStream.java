package dev.millrace.sql.postgres.log;

import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.error.TransientException;
import dev.millrace.sdk.internal.Daemons;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyDual;

/**
 * The streaming protocol. The driver's own wrapper hides the messages that show a quiet log moving on, and can confirm a
 * position by itself.
 */
final class WalStream implements AutoCloseable {
    // The server asks for an answer after half of this without one, which is what wakes a reader on a quiet log.
    private static final String SERVER_PATIENCE = "SET wal_sender_timeout = '10s'";
    // It can be silent for long while it decodes a large transaction that is of no interest.
    private static final Duration PATIENCE = Duration.ofMinutes(5);
    private static final int DATA_HEADER_BYTES = 25;
    private static final int STATUS_BYTES = 34;

    private final Session session;
    private final LongSupplier acknowledged;
    // While the target holds the reader up, another thread has to show that it is alive.
    private final ScheduledExecutorService heartbeat =
            Executors.newSingleThreadScheduledExecutor(Daemons.named("millrace-heartbeat"));
    private volatile @Nullable CopyDual copy;
    private volatile long received;
    private volatile boolean due;

    WalStream(Session session, LongSupplier acknowledged) {
        this.session = session;
        this.acknowledged = acknowledged;
        session.discard();
    }

    /** Reads from where the slot is, until the log's goal is reached. */
    void read(String slot, Map<String, String> options, Transactions log) {
        session.execute(SERVER_PATIENCE);
        String start = options.entrySet().stream()
                .map(option -> Sql.name(option.getKey()) + " " + Sql.literal(option.getValue()))
                .collect(joining(", ", "START_REPLICATION SLOT " + slot + " LOGICAL 0/0 (", ")"));
        session.call(connection -> {
            connection.setNetworkTimeout(Runnable::run, (int) PATIENCE.toMillis());
            CopyDual open = connection.unwrap(PGConnection.class).getCopyAPI().copyDual(start);
            copy = open;
            Future<?> unused = heartbeat.scheduleWithFixedDelay(this::confirm, 1, 1, TimeUnit.SECONDS);
            while (!log.isDone()) {
                accept(open.readFromCopy(), log);
            }
            return open;
        });
    }

    /** Tells the server what has been acknowledged, and returns whether the stream had begun. */
    boolean confirm() {
        CopyDual open = copy;
        if (open == null) {
            return false;
        }
        // A reader that is busy or waiting has the connection, so it is asked to do this at its next message.
        due = true;
        long flushed = acknowledged.getAsLong();
        byte[] status = ByteBuffer.allocate(STATUS_BYTES)
                .put((byte) 'r')
                .putLong(Math.max(received, flushed))
                .putLong(flushed)
                .putLong(flushed)
                .putLong(ChronoUnit.MICROS.between(Transactions.EPOCH, Instant.now()))
                .array();
        return session.call(connection -> {
            open.writeToCopy(status, 0, status.length);
            open.flushCopy();
            due = false;
            return true;
        });
    }

    @Override
    public void close() {
        heartbeat.shutdown();
        session.close();
    }

    private void accept(byte @Nullable [] bytes, Transactions log) {
        if (bytes == null) {
            throw new TransientException("The source has stopped sending its log.");
        }
        ByteBuffer message = ByteBuffer.wrap(bytes);
        boolean asked = false;
        if (message.get() == 'w') {
            log.accept(message.position(DATA_HEADER_BYTES));
        } else {
            long end = message.getLong();
            asked = bytes[bytes.length - 1] != 0;
            received = end;
            log.passed(end);
        }
        if (asked || due) {
            confirm();
        }
    }
}
