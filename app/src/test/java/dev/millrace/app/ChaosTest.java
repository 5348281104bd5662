package dev.millrace.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.testkit.scratch.ScratchDatabase;
import dev.millrace.testkit.scratch.ScratchServer;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Follows a busy source while the process is killed, servers crash and connections drop. */
class ChaosTest extends CommandTest {
    private static final long SEED = Long.getLong("seed", 20270102);
    private static final int ROUNDS = Integer.getInteger("rounds", 1);
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private static ScratchServer postgres;
    private static ScratchServer mariadb;

    private enum Mishap {
        KILL,
        CRASH,
        DISCONNECTION,
        DEFINITION
    }

    @BeforeAll
    static void start() {
        postgres = ScratchServer.postgres();
        mariadb = ScratchServer.mariadb();
    }

    @AfterAll
    static void stop() throws IOException {
        postgres.close();
        mariadb.close();
    }

    @ParameterizedTest
    @CsvSource({
        "--changes=log, POSTGRES, POSTGRES",
        "--changes=log, MARIADB, MARIADB",
        "--changes=triggers, POSTGRES, MARIADB",
        "--changes=triggers, MARIADB, SQLITE",
        "--changes=triggers, SQLITE, POSTGRES",
        "--cursor=modified, POSTGRES, SQLITE",
        "--cursor=modified, MARIADB, POSTGRES",
        "--cursor=modified, SQLITE, MARIADB"
    })
    void theTargetEndsEqualAndALogShowsOnlyWholeTransactions(String mechanism, Engine from, Engine to)
            throws Exception {
        Random random = new Random(SEED + mechanism.hashCode() + from.name().length());
        ScratchDatabase source = crashable(from);
        ScratchDatabase target = crashable(to);
        Object[] command = {"sync", source, target, mechanism, "--follow", "--interval", "100ms"};
        Bank bank = new Bank(source);
        String total = source.row(Bank.TOTAL);
        Set<String> totals = new HashSet<>();
        List<Mishap> mishaps = new ArrayList<>();
        IntStream.range(0, ROUNDS).forEach(round -> mishaps.addAll(List.of(Mishap.values())));
        mishaps.add(Mishap.KILL);
        Collections.shuffle(mishaps, random);

        Child child = Child.start(folder, command);
        try {
            try (bank) {
                bank.open(random.nextLong());
                awaitProgress(child, target, totals);
                // Loading a table again would hide what had been lost, so those with money change only at the start.
                bank.changeDefinition(random, "savings");
                for (Mishap mishap : mishaps) {
                    awaitProgress(child, target, totals);
                    switch (mishap) {
                        case KILL -> {
                            child.close();
                            child = Child.start(folder, command);
                        }
                        case CRASH ->
                            Stream.of(from, to)
                                    .distinct()
                                    .filter(engine -> engine != Engine.SQLITE)
                                    .forEach(engine -> server(engine).crash());
                        case DISCONNECTION -> Stream.of(source, target).forEach(ChaosTest::disconnect);
                        case DEFINITION -> {
                            bank.changeDefinition(random, "notes");
                            bank.widen("notes");
                        }
                    }
                }
                awaitProgress(child, target, totals);
            }
        } finally {
            child.close();
        }
        run("sync", source, target, mechanism).exits(0);

        assertThat(bank.commits()).isGreaterThan(100);
        for (String table : Bank.TABLES) {
            assertThat(contents(target, table))
                    .as("%s with seed %d", table, SEED)
                    .isEqualTo(contents(source, table));
        }
        assertThat(target.row(Bank.TOTAL)).isEqualTo(total);
        if (mechanism.endsWith("log")) {
            assertThat(totals).containsExactly(total);
        }
    }

    private ScratchDatabase crashable(Engine engine) {
        return engine == Engine.SQLITE ? database(engine) : server(engine).database();
    }

    private static ScratchServer server(Engine engine) {
        return engine == Engine.POSTGRES ? postgres : mariadb;
    }

    /** Waits until the target has changed several times, and notes each total that it shows meanwhile. */
    private static void awaitProgress(Child child, ScratchDatabase target, Set<String> totals) throws IOException {
        Set<String> seen = new HashSet<>();
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(10))
                .ignoreException(IllegalStateException.class)
                .until(() -> {
                    if (!child.process().isAlive()) {
                        return true;
                    }
                    String[] sums = target.row(Bank.TOTAL + ", (SELECT sum(balance * id) FROM checking)")
                            .split("\\|", -1);
                    totals.add(sums[0]);
                    seen.add(sums[1]);
                    return seen.size() > 3;
                });
        assertThat(child.process().isAlive())
                .as("the run goes on, after%n%s", Files.readString(child.err()))
                .isTrue();
    }

    private static void disconnect(ScratchDatabase database) {
        if (database.isPostgres()) {
            database.rows(
                    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()");
        } else if (database.isMysql()) {
            database.execute("""
                    BEGIN NOT ATOMIC DECLARE CONTINUE HANDLER FOR SQLEXCEPTION BEGIN END;
                    FOR other IN (SELECT id FROM information_schema.processlist WHERE user = 'millrace' AND id <> connection_id()) DO KILL other.id; END FOR; END""");
        }
    }

    /** All but the time, which each database spells in its own way. */
    private static List<String> contents(ScratchDatabase database, String table) {
        return database.rows("SELECT * FROM " + table + " ORDER BY id").stream()
                .map(row -> row.replaceFirst("\\|\\d{4}-[^|]*", ""))
                .toList();
    }
}
