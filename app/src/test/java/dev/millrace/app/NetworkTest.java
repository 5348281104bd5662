package dev.millrace.app;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testkit.scratch.CuttingProxy;
import dev.millrace.testkit.scratch.ScratchDatabase;
import java.io.IOException;
import java.time.Duration;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Targets at the far end of a slow link, and queries that are only slow. */
class NetworkTest extends CommandTest {
    private static final int TABLES = 20;

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MARIADB"})
    void manyTablesOverlapTheirWaitsAndEndRight(Engine engine) throws IOException {
        ScratchDatabase source = manyTables();
        ScratchDatabase target = database(engine);
        try (CuttingProxy proxy = new CuttingProxy(target)) {
            proxy.delay(Duration.ofMillis(3));
            sync(source, proxy.endpoint(), "--threads", 2).counts(2 * TABLES, 2 * TABLES, 0, 0, 0);
            assertThat(proxy.connections()).isGreaterThan(6);
            source.execute("DELETE FROM t3 WHERE id = 1; UPDATE t17 SET n = 5");

            sync(source, proxy.endpoint(), "--threads", 2).counts(2 * TABLES - 1, 2, 1, 2 * TABLES - 3, 0);
        }
        run("verify", source, target).exits(0);
    }

    @Test
    void aDatabaseThatTakesFewConnectionsIsNotCrowded() throws IOException {
        String role = "few_" + UUID.randomUUID().toString().replace("-", "");
        ScratchDatabase target = ScratchDatabase.postgres()
                .execute("CREATE ROLE " + role
                        + " LOGIN PASSWORD 'secret' CONNECTION LIMIT 7; GRANT ALL ON SCHEMA public TO " + role);
        try (CuttingProxy proxy = new CuttingProxy(target)) {
            proxy.delay(Duration.ofMillis(3));

            assertThat(sync(
                                    manyTables(),
                                    proxy.endpoint().replaceFirst("//.*@", "//" + role + ":secret@"),
                                    "--threads",
                                    2)
                            .exits(0)
                            .err())
                    .doesNotContain("Trying again");
        }
    }

    /** It outlasts two questions to the server. */
    @ParameterizedTest
    @CsvSource({"POSTGRES, SELECT 1 AS id FROM pg_sleep(7)", "MARIADB, SELECT sleep(7) + 1 AS id FROM one"})
    void aSlowQueryIsNotTakenForASilentConnection(Engine engine, String query) {
        ScratchDatabase source = database(engine).execute("CREATE TABLE one AS SELECT 1 AS id");

        assertThat(sync(source, database(Engine.SQLITE), "--query", query, "--into", "slow")
                        .counts(1, 1, 0, 0, 0)
                        .err())
                .doesNotContain("Trying again");
    }

    private static ScratchDatabase manyTables() {
        return ScratchDatabase.postgres()
                .execute(IntStream.range(0, TABLES)
                        .mapToObj(table ->
                                "CREATE TABLE t%1$s (id int PRIMARY KEY, n int); INSERT INTO t%1$s VALUES (1, 0), (2, 0);"
                                        .formatted(table))
                        .collect(joining()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"--cursor=id", "--changes=triggers"})
    void manyDistantTablesAreFollowedAndVerified(String how) throws IOException {
        ScratchDatabase source = manyTables();
        ScratchDatabase target = ScratchDatabase.postgres();
        try (CuttingProxy from = new CuttingProxy(source);
                CuttingProxy to = new CuttingProxy(target)) {
            sync(source, target, how, "--name", "far").exits(0);
            from.delay(Duration.ofMillis(3));
            to.delay(Duration.ofMillis(3));
            source.execute(IntStream.range(0, TABLES)
                    .mapToObj("DELETE FROM t%1$s WHERE id = 1; INSERT INTO t%1$s VALUES (3, %1$s);"::formatted)
                    .collect(joining()));
            run("verify", from.endpoint(), to.endpoint(), "--threads", 2).exits(4);

            sync(from.endpoint(), to.endpoint(), how, "--name", "far", "--threads", 2)
                    .exits(0);
            run("verify", from.endpoint(), to.endpoint(), "--threads", 2).exits(0);
        }
    }
}
