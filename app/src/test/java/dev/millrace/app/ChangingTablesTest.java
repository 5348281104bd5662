package dev.millrace.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testkit.scratch.ScratchDatabase;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a flow of changes does when tables come, go or are altered. */
class ChangingTablesTest extends LogTest {
    @ParameterizedTest
    @EnumSource
    void columnsAndTablesFollowAndNoTargetDataIsDestroyed(Destination destination) {
        ScratchDatabase target = database(destination);
        source.execute(
                "CREATE TABLE t (id int PRIMARY KEY, s varchar(2), old int NOT NULL); INSERT INTO t VALUES (1, 'a', 1)");
        follow(target).exits(0);

        source.execute(
                "INSERT INTO t VALUES (2, 'b', 2); ALTER TABLE t ADD a int; INSERT INTO t VALUES (3, 'c', 3, 3); ALTER TABLE t ADD b int, ALTER s TYPE varchar(9); INSERT INTO t VALUES (4, 'longer', 4, 4, 4)");
        follow(target).counts(3, 3, 0, 0, 0).says("Added column a", "Added column b");
        assertSame(target, "t");

        source.execute(
                "INSERT INTO t VALUES (6, 'f', 6); ALTER TABLE t ADD d int NOT NULL DEFAULT 7, ADD e varchar(9) DEFAULT 'a''\\'; ALTER TABLE t ALTER d SET DEFAULT 8; INSERT INTO t VALUES (7, 'g', 7)");
        follow(target).counts(2, 2, 0, 0, 0).says("Added column d");
        assertSame(target, "t");

        source.execute(
                "ALTER TABLE t ADD c int DEFAULT random() * 100; CREATE TABLE u (id int PRIMARY KEY); INSERT INTO u VALUES (1)");
        follow(target).exits(0).says("t again, because its definition");
        assertSame(target, "t", "u");

        source.execute("ALTER TABLE t DROP old; INSERT INTO t (id) VALUES (5)");
        follow(target).exits(0);
        assertThat(target.rows("SELECT \"old\" FROM \"t\" ORDER BY \"id\""))
                .containsExactly("1", "2", "3", "4", "<null>", "6", "7");
    }

    @Test
    void aTableThatARunLeavesOutIsLoadedWhenItReturns() {
        ScratchDatabase target = database(Engine.SQLITE);
        source.execute("CREATE TABLE a (id int PRIMARY KEY); CREATE TABLE b (id int PRIMARY KEY)");
        follow(target).exits(0);

        source.execute("INSERT INTO a VALUES (1); INSERT INTO b VALUES (1)");
        follow(target, "--table", "a").counts(1, 1, 0, 0, 0).says("Table b is no longer followed");
        source.execute("INSERT INTO a VALUES (2)");
        follow(target).counts(2, 2, 0, 0, 0);

        assertSame(target, "a", "b");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--mode=append", "--mode=merge", "--deletes=soft"})
    void rowsThatWereTruncatedStillReachATargetThatKeepsThem(String flag) {
        ScratchDatabase target = database(Engine.POSTGRES);
        source.execute("CREATE TABLE t (id int PRIMARY KEY)");
        follow(target, flag).exits(0);

        source.execute("DO $$ BEGIN FOR n IN 1..100 LOOP INSERT INTO t VALUES (n); COMMIT; END LOOP; END $$")
                .execute("TRUNCATE t");
        follow(target, flag).exits(0);

        assertThat(target.row("SELECT count(*) FROM t")).isEqualTo("100");
    }

    @Test
    void aDateThatGainsATimeOfDayBecomesATimestamp() {
        ScratchDatabase target = database(Engine.POSTGRES);
        source.execute("CREATE TABLE t (id int PRIMARY KEY, d date); INSERT INTO t VALUES (1, '2020-01-02')");
        follow(target).exits(0);

        source.execute("ALTER TABLE t ALTER d TYPE timestamp; INSERT INTO t VALUES (2, '2020-01-02 10:11:12')");
        follow(target).exits(0).says("Widened column d of t as timestamp");

        assertSame(target, "t");
    }

    @Test
    void aTableThatWasEmptiedOrDroppedInTheTargetIsLoadedAgain() {
        ScratchDatabase target = database(Engine.POSTGRES);
        source.execute(
                "CREATE TABLE a (id int PRIMARY KEY); CREATE TABLE b (LIKE a INCLUDING ALL); INSERT INTO a VALUES (1); INSERT INTO b VALUES (1)");
        follow(target).exits(0);

        target.execute("TRUNCATE a; DROP TABLE b");
        follow(target).counts(2, 2, 0, 0, 0).says("a again, because it is empty", "b again, because it was dropped");
    }

    @Test
    void aNewTableThatCannotBeLoadedDoesNotHoldUpTheOthers() {
        ScratchDatabase target =
                database(Engine.POSTGRES).execute("CREATE TABLE b (id int PRIMARY KEY CHECK (id < 0))");
        source.execute(
                "CREATE TABLE a (id int PRIMARY KEY); CREATE TABLE b (id int PRIMARY KEY); INSERT INTO b VALUES (1)");
        follow(target).exits(1).says("Every row of b");

        source.execute("INSERT INTO a VALUES (1)");
        follow(target).exits(1).says("Every row of b");
        assertSame(target, "a");

        target.execute("ALTER TABLE b DROP CONSTRAINT b_id_check");
        follow(target).counts(1, 1, 0, 0, 0);
    }

    @Test
    void aReloadedTableAndTheOthersChangesAreSeenTogetherOrNotAtAll() {
        ScratchDatabase target = database(Engine.POSTGRES);
        source.execute(
                "CREATE TABLE a (id int PRIMARY KEY); CREATE TABLE b (id int PRIMARY KEY); INSERT INTO a VALUES (1)");
        follow(target).exits(0);

        source.execute("BEGIN; TRUNCATE a; INSERT INTO a VALUES (2); INSERT INTO b VALUES (1); COMMIT");
        for (String table : List.of("a", "b")) {
            target.execute("ALTER TABLE " + table + " ADD CONSTRAINT obstacle CHECK (id < 0) NOT VALID");
            follow(target, "--max-rejects", 0).exits(1).says("obstacle");
            assertThat(target.rows("SELECT 'a', id FROM a UNION ALL SELECT 'b', id FROM b"))
                    .containsExactly("a|1");
            target.execute("ALTER TABLE " + table + " DROP CONSTRAINT obstacle");
        }

        follow(target).counts(2, 2, 1, 0, 0);
        assertSame(target, "a", "b");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--mode=append", "--mode=merge", "--deletes=soft"})
    void rowsThatCameAndWentReachATargetThatKeepsThemAlthoughTheTableIsLoadedAgain(String flag) {
        ScratchDatabase target = database(Engine.POSTGRES);
        source.execute("""
                CREATE TABLE t (id int PRIMARY KEY, old int, v int) PARTITION BY RANGE (id);
                CREATE TABLE t1 PARTITION OF t FOR VALUES FROM (0) TO (100); INSERT INTO t VALUES (99, 0, 99)""");
        follow(target, flag).exits(0);

        int id = 0;
        for (String change :
                List.of("ALTER TABLE t DROP old", "ALTER TABLE t ADD r float DEFAULT random()", "TRUNCATE t1")) {
            String visit = "INSERT INTO t (id, v) VALUES (%1$d, %1$d); DELETE FROM t WHERE id = %1$d";
            source.execute(visit.formatted(++id)).execute(change).execute(visit.formatted(++id));
            assertThat(follow(target, flag).exits(0).err())
                    .contains("Loading t again")
                    .doesNotContain("missing");
        }

        assertThat(target.rows("SELECT v FROM t ORDER BY id")).containsExactly("1", "2", "3", "4", "5", "6", "99");
        assertThat(target.row("SELECT r IS NULL FROM t WHERE id = 99")).isEqualTo(flag.contains("append") ? "t" : "f");
        follow(target, flag).counts(0, 0, 0, 0, 0);
    }
}
