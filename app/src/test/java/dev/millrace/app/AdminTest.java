package dev.millrace.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.testkit.scratch.CuttingProxy;
import dev.millrace.testkit.scratch.ScratchDatabase;
import dev.millrace.testkit.scratch.ScratchServer;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The commands that look after a flow: status, state and teardown. */
class AdminTest extends CommandTest {
    private static final String ITEMS =
            "CREATE TABLE items (id int PRIMARY KEY, n int); INSERT INTO items VALUES (1, 1), (2, 2)";
    private static final String ALL = "SELECT id, n FROM items ORDER BY 1";

    private static ScratchServer postgres;
    private static ScratchServer mariadb;

    /** Each source and mechanism. */
    enum Way {
        POSTGRES_LOG,
        MARIADB_LOG,
        POSTGRES_TRIGGERS,
        MARIADB_TRIGGERS,
        SQLITE_TRIGGERS;

        String mechanism() {
            return name().endsWith("LOG") ? "log" : "triggers";
        }
    }

    @BeforeAll
    static void startServers() {
        CompletableFuture<ScratchServer> starting = CompletableFuture.supplyAsync(ScratchServer::mariadb);
        postgres = ScratchServer.postgres();
        mariadb = starting.join();
    }

    @AfterAll
    static void stopServers() throws IOException {
        postgres.close();
        mariadb.close();
    }

    private ScratchDatabase source(Way way) {
        return (way == Way.SQLITE_TRIGGERS
                        ? database(Engine.SQLITE)
                        : way.name().startsWith("POSTGRES") ? postgres.database() : mariadb.database())
                .execute(ITEMS);
    }

    /** How many slots, publications, triggers and tables of Millrace's a source has. */
    private static String leftovers(ScratchDatabase source) {
        return source.row(
                source.isPostgres()
                        ? """
        SELECT (SELECT count(*) FROM pg_replication_slots WHERE database = current_database()) + (SELECT count(*) FROM pg_publication)
            + (SELECT count(*) FROM pg_trigger WHERE NOT tgisinternal) + (SELECT count(*) FROM pg_tables WHERE tablename ~ 'millrace' OR schemaname ~ 'millrace')"""
                        : source.isMysql() ? """
        SELECT (SELECT count(*) FROM information_schema.triggers WHERE trigger_schema = database())
            + (SELECT count(*) FROM information_schema.tables WHERE table_schema = database() AND table_name LIKE '%millrace%')""" : "SELECT count(*) FROM sqlite_schema WHERE name LIKE '%millrace%'");
    }

    @ParameterizedTest
    @EnumSource
    void statusShowsWhatWaitsAndTeardownLeavesNothing(Way way) {
        ScratchDatabase source = source(way);
        ScratchDatabase target = database(Engine.SQLITE);
        sync(source, target, "--changes", way.mechanism()).exits(0);
        assertThat(run("status", target, "--source", source, "--json").exits(0).out())
                .contains("\"lagSeconds\":0.000,\"behind\":false");

        source.execute("INSERT INTO items VALUES (3, 3)");
        assertThat(run("status", target, "--source", source).exits(0).out())
                .contains("at most", "the flow's")
                .containsPattern("held back +\\d.* of (log|history)")
                .doesNotContain("_millrace_");
        run("rejects", "list", target, "--table", "_millrace_changes").exits(2).says("knows no table");

        run("teardown", source, target).exits(0);
        assertThat(leftovers(source)).isEqualTo("0");
        assertThat(run("teardown", source, target).exits(0).out()).startsWith("Nothing was removed");
        assertThat(run("status", target).exits(0).out()).contains("to be loaded");

        source.execute("DELETE FROM items WHERE id = 1");
        sync(source, target, "--changes", way.mechanism()).counts(2, 1, 1, 1, 0);
    }

    @ParameterizedTest
    @EnumSource
    void aFilledTargetIsAdoptedWithoutALoadUntilItIsReset(Way way) {
        ScratchDatabase source = source(way);
        ScratchDatabase target = database(Engine.SQLITE);
        String[] flags = {"--changes", way.mechanism()};
        run("state", "init", source, target, flags[0], flags[1]).exits(2).says("has no table items");
        target.execute(ITEMS + "; UPDATE items SET n = 0 WHERE id = 1");
        run("state", "init", source, target, flags[0], flags[1]).exits(2).says("--mode mirror");
        assertThat(leftovers(source)).isEqualTo("0");

        run("state", "init", source, target, flags[0], flags[1], "--mode", "mirror")
                .exits(0);
        run("state", "init", source, target, flags[0], flags[1]).exits(2).says("has a position already");
        source.execute("INSERT INTO items VALUES (3, 3); DELETE FROM items WHERE id = 2");
        sync(source, target, flags[0], flags[1]).counts(2, 1, 1, 0, 0);
        assertThat(target.rows(ALL)).containsExactly("1|0", "3|3");

        String position = run("state", "get", target).exits(0).out().strip();
        assertThat(run("state", "show", target).exits(0).out()).contains(position, "tracking: --changes");
        run("state", "set", target, "nonsense", "--source", source).exits(2).says("nonsense");
        run("state", "set", target, position, "--source", source).exits(0);

        run("state", "reset", target, "--table", "items").exits(0);
        sync(source, target, flags[0], flags[1]).counts(2, 1, 0, 1, 0);
        run("state", "reset", target).exits(0).says("teardown");
        run("state", "get", target).exits(1).says("has no position");
        sync(source, target, flags[0], flags[1]).counts(2, 0, 0, 2, 0);
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES_LOG", "POSTGRES_TRIGGERS"})
    void aFlowIsTornDownWithoutItsTargetWhichThenCannotSkipChanges(Way way) {
        ScratchDatabase source = source(way);
        ScratchDatabase target = postgres.database();
        sync(source, target, "--changes", way.mechanism()).exits(0);

        run("teardown", source, target.endpoint().replaceFirst(":\\w+@", ":wrong@"))
                .exits(0)
                .says("target was left as it is");
        assertThat(leftovers(source)).isEqualTo("0");

        source.execute("DELETE FROM items WHERE id = 1");
        assertThat(run("status", target, "--source", source)
                        .exits(1)
                        .says("--full-refresh")
                        .out())
                .contains("(lost)");
        sync(source, target, "--changes", way.mechanism()).exits(1).says("--full-refresh");
        sync(source, target, "--changes", way.mechanism(), "--full-refresh").counts(1, 0, 1, 1, 0);
    }

    @Test
    void aForgottenFlowIsTornDownByTheIdInItsSlot() {
        ScratchDatabase source = source(Way.POSTGRES_LOG);
        sync(source, database(Engine.SQLITE), "--changes", "log").exits(0);
        String slot = source.row("SELECT slot_name FROM pg_replication_slots WHERE database = current_database()");
        assertThat(run("connector", "call", source, "slots").exits(0).out()).contains(slot);

        run("teardown", source, "--id", "x'; --").exits(2).says("16 hex digits");
        assertThat(run("teardown", source, "--id", slot.replaceFirst(".*([0-9a-f]{16}).*", "$1"))
                        .exits(0)
                        .out())
                .contains(slot);
        assertThat(leftovers(source)).isEqualTo("0");
    }

    @Test
    void statusReachesOnlyASourceThatTheUserNames() throws IOException {
        ScratchDatabase source = source(Way.POSTGRES_TRIGGERS);
        ScratchDatabase target = database(Engine.SQLITE);
        String gone;
        try (CuttingProxy proxy = new CuttingProxy(source)) {
            gone = proxy.endpoint();
            sync(gone, target, "--changes", "triggers").exits(0);
        }
        Result alone = run("status", target).exits(0).says("add --source postgres://");
        assertThat(alone.out()).containsPattern("held back +unknown");
        assertThat(alone.err()).doesNotContain("did not say");
        run("status", target, "--source", source).exits(2).says("No flow reads");
        assertThat(run("status", target, "--source", gone, "--json")
                        .exits(0)
                        .says("did not say")
                        .out())
                .contains("\"held\":null,\"lost\":false");
    }

    @Test
    void aCursorIsAdoptedReadMovedAndReset() {
        ScratchDatabase source = database(Engine.POSTGRES)
                .execute(
                        ITEMS
                                + ", (3, 3), (4, 4); CREATE TABLE other (id int PRIMARY KEY, n int); INSERT INTO other VALUES (1, 1)");
        ScratchDatabase target = database(Engine.SQLITE)
                .execute(ITEMS
                        + "; UPDATE items SET id = -1 WHERE id = 1; CREATE TABLE other (id int PRIMARY KEY, n int)");
        Object[] command = {source, target, "--cursor", "n", "--mode", "merge"};
        run("state", "init", source, target, "--cursor", "n", "--mode", "merge", "--position", "2026-01-01")
                .exits(2)
                .says("no value of column n");
        assertThat(run("state", "init", source, target, "--cursor", "n", "--mode", "merge")
                        .exits(0)
                        .out())
                .containsPattern("items +cursor1;2")
                .containsPattern("other +cursor1;1");
        assertThat(sync(command).exits(0).total("written")).isEqualTo(2);
        assertThat(target.rows(ALL)).containsExactly("-1|1", "2|2", "3|3", "4|4");

        run("state", "get", target).exits(2).says("--table: items, other");
        assertThat(run("state", "get", target, "--table", "items").exits(0).out())
                .startsWith("cursor1;4");
        run("state", "set", target, "soon", "--table", "items").exits(2).says("not the position of a cursor");
        run("state", "set", target, "2026-01-01", "--table", "items").exits(2).says("must be a number");
        run("state", "set", target, "cursor9;1", "--table", "items").exits(2).says("newer Millrace");
        run("state", "set", target, "0", "--table", "items").exits(0);
        assertThat(sync(command).exits(0).total("written")).isEqualTo(1);
        assertThat(target.rows("SELECT * FROM other")).isEmpty();

        run("state", "reset", target).exits(0);
        assertThat(sync(command).exits(0).total("written")).isEqualTo(1);
        assertThat(target.rows("SELECT * FROM other")).containsExactly("1|1");
    }

    @Test
    void aFlowThatReadsEverythingHasNoPosition() {
        ScratchDatabase target = database(Engine.SQLITE);
        sync(file("items.csv", "id", "1"), target).exits(0);
        run("state", "reset", target).exits(2).says("only a sync with --cursor or --changes");
        sync(file("other.csv", "id", "1"), target).exits(0);
        run("state", "get", target).exits(2).says("Several flows", "--name");
    }

    @Test
    void aFollowerIsBriefSumsUpWhenStoppedAndIsFencedByATeardown() throws Exception {
        ScratchDatabase source = source(Way.POSTGRES_LOG);
        ScratchDatabase target = postgres.database();
        try (Child child =
                Child.start(folder, "sync", source, target, "--changes", "log", "--follow", "--interval", "20ms")) {
            for (int id = 3; id <= 22; id++) {
                source.execute("INSERT INTO items VALUES (" + id + ", 0)");
                awaitRows(target, id);
            }
            child.signal("TERM");
            Result result = child.finish().exits(143);
            assertThat(result.out()).containsPattern("items +22 +22 +0 +0 +0");
            assertThat(result.out().lines()).hasSizeLessThan(15);
            assertThat(result.err()).doesNotContain("error", "Interrupted");
        }
        try (Child child = Child.start(folder, "sync", source, target, "--changes", "log", "--follow", "--json")) {
            source.execute("INSERT INTO items VALUES (23, 0)");
            awaitRows(target, 23);
            run("teardown", source, target).exits(0);
            assertThat(child.finish().exits(1).says("taken over").total("written"))
                    .isEqualTo(1);
        }
        assertThat(leftovers(source)).isEqualTo("0");
    }

    private static void awaitRows(ScratchDatabase target, int rows) {
        await().atMost(Duration.ofMinutes(1))
                .pollInterval(Duration.ofMillis(20))
                .ignoreExceptions()
                .until(() -> target.rows(ALL).size() == rows);
    }
}
