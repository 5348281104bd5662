package dev.millrace.bench.program;

import dev.millrace.bench.contest.BenchmarkException;
import dev.millrace.bench.contest.Measurement;
import dev.millrace.bench.data.Dataset;
import dev.millrace.bench.data.Workload;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/**
 * Starts a follower, commits a workload at 1,000 changes a second, and notes when the target shows each transaction.
 * Arguments: the workload, and the follower's command. The databases are in SOURCE_JDBC and TARGET_JDBC.
 */
public final class TimeCommits {
    private static final long NANOS_PER_CHANGE = 1_000_000;
    private static final long POLL_NANOS = 1_000_000;
    private static final long PATIENCE_NANOS = 60_000_000_000L;
    // The follower's code is still being compiled during these.
    private static final int UNTIMED_TRANSACTIONS = 200;

    private final Workload workload;
    private final long[] committed;
    private final long[] visible;
    private final CountDownLatch following = new CountDownLatch(1);

    private TimeCommits(Workload workload) {
        this.workload = workload;
        committed = new long[workload.transactions()];
        visible = new long[workload.transactions()];
    }

    public static void main(String[] arguments)
            throws IOException, SQLException, InterruptedException, ExecutionException {
        TimeCommits timer = new TimeCommits(Workload.parse(arguments[0]));
        Process follower = new ProcessBuilder(List.of(arguments).subList(1, arguments.length))
                .inheritIO()
                .start();
        try {
            FutureTask<Boolean> writing = new FutureTask<>(timer::write);
            Thread writer = new Thread(writing);
            writer.setDaemon(true);
            writer.start();
            timer.watch(follower::isAlive);
            writing.get();
        } finally {
            follower.destroy();
            follower.waitFor();
        }
        timer.report();
    }

    /** The clock starts before the commit is sent, so the source's own flush counts too. */
    private boolean write() throws SQLException, InterruptedException {
        try (Connection source = DriverManager.getConnection(System.getenv("SOURCE_JDBC"))) {
            source.setAutoCommit(false);
            long period = NANOS_PER_CHANGE * workload.changes() / workload.transactions();
            long due = 0;
            for (int transaction = 0; transaction < committed.length; transaction++) {
                workload.write(source, transaction);
                committed[transaction] = System.nanoTime();
                source.commit();
                if (transaction == 0) {
                    following.await();
                    due = System.nanoTime();
                }
                due += period;
                LockSupport.parkNanos(due - System.nanoTime());
            }
            return true;
        }
    }

    private void watch(BooleanSupplier alive) throws SQLException {
        try (Connection target = DriverManager.getConnection(System.getenv("TARGET_JDBC"));
                PreparedStatement highest =
                        target.prepareStatement("select max(" + workload.key() + ") from " + Dataset.TABLE)) {
            long lastNews = System.nanoTime();
            for (int next = 0; next < visible.length; LockSupport.parkNanos(POLL_NANOS)) {
                long key;
                try (ResultSet row = highest.executeQuery()) {
                    row.next();
                    key = row.getLong(1);
                }
                long now = System.nanoTime();
                while (next < visible.length && workload.highestKeyAfter(next) <= key) {
                    visible[next++] = now;
                    lastNews = now;
                    following.countDown();
                }
                if (!alive.getAsBoolean() || now - lastNews > PATIENCE_NANOS) {
                    throw new BenchmarkException("transaction " + next + " never arrived");
                }
            }
        }
    }

    private void report() {
        long[] delays = IntStream.range(UNTIMED_TRANSACTIONS, committed.length)
                .mapToLong(index -> visible[index] - committed[index])
                .sorted()
                .toArray();
        long p99 = delays[delays.length * 99 / 100];
        double rate = 1e9
                * (delays.length - 1)
                * workload.changes()
                / workload.transactions()
                / (committed[committed.length - 1] - committed[UNTIMED_TRANSACTIONS]);
        System.out.println(Measurement.OWN_TIME + p99);
        System.out.printf(
                Locale.ROOT,
                "%sp50 %.0f ms, p99 %.0f ms, worst %.0f ms, at %.0f changes/s%n",
                Measurement.NOTE,
                delays[delays.length / 2] / 1e6,
                p99 / 1e6,
                delays[delays.length - 1] / 1e6,
                rate);
    }
}
