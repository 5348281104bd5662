package dev.millrace.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testkit.scratch.ScratchDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the engine and the targets do with a stream of changes, whatever its source. Here that is PostgreSQL's log. */
class ChangesTest extends LogTest {
    private static final String LARGE = "(SELECT string_agg(md5(g::text || %s), '') FROM generate_series(1, 900) g)";

    @ParameterizedTest
    @EnumSource
    void eachKeyEndsAsItsLastChangeLeftIt(Destination destination) {
        ScratchDatabase target = database(destination);
        source.execute(
                "CREATE TABLE \"order\" (id int PRIMARY KEY, \"group\" varchar(9) DEFAULT 'x', \"unitPrice\" int); INSERT INTO \"order\" SELECT g, 'a', g FROM generate_series(1, 5) g");
        follow(target).counts(5, 5, 0, 0, 0);

        source.execute("""
                UPDATE "order" SET id = 9 WHERE id = 1; UPDATE "order" SET "group" = 'b' WHERE id = 2; UPDATE "order" SET "group" = NULL WHERE id = 2;
                DELETE FROM "order" WHERE id IN (3, 4); INSERT INTO "order" VALUES (4, '', 0), (6, 'gone', 0); DELETE FROM "order" WHERE id = 6""");
        follow(target).counts(9, 3, 2, 4, 0);
        follow(target).counts(0, 0, 0, 0, 0);

        assertThat(target.rows("SELECT * FROM \"order\" ORDER BY 1"))
                .containsExactly("2|<null>|2", "4||0", "5|a|5", "9|a|1");
    }

    @ParameterizedTest
    @EnumSource
    void aLargeValueThatAChangeLeavesOutIsKept(Destination destination) {
        ScratchDatabase target = database(destination);
        source.execute(
                "CREATE TABLE t (id int PRIMARY KEY, n int, a text NOT NULL, b text); INSERT INTO t SELECT k, 0, "
                        + LARGE.formatted("k") + ", " + LARGE.formatted("-k") + " FROM generate_series(1, 3) k");
        follow(target).exits(0);

        for (String changes : List.of(
                "UPDATE t SET n = 1",
                "UPDATE t SET b = 'small' WHERE id = 1; UPDATE t SET n = 2",
                "INSERT INTO t VALUES (4, 0, " + LARGE.formatted(4)
                        + ", NULL); UPDATE t SET n = 3; UPDATE t SET id = 5 WHERE id = 4",
                "UPDATE t SET id = 0 WHERE id = 2; UPDATE t SET id = 2 WHERE id = 3; UPDATE t SET id = 3, n = 4 WHERE id = 0")) {
            source.execute(changes);
            assertThat(follow(target).exits(0).err()).isEmpty();
            assertSame(target, "t");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aSoftDeleteKeepsTheLastVersionUntilTheKeyComesBack(Destination destination) {
        ScratchDatabase target = database(destination);
        String rows =
                "SELECT \"id\", \"v\", CASE WHEN \"_millrace_deleted_at\" IS NULL THEN 'live' ELSE 'gone' END FROM \"t\" ORDER BY 1";
        source.execute("CREATE TABLE t (id int PRIMARY KEY, v int); INSERT INTO t VALUES (1, 1), (2, 2), (3, 3)");
        follow(target, "--deletes", "soft").exits(0);

        source.execute(
                "UPDATE t SET v = 10 WHERE id = 1; INSERT INTO t VALUES (4, 4); DELETE FROM t; INSERT INTO t VALUES (3, 30)");
        follow(target, "--deletes", "soft").exits(0);
        assertThat(target.rows(rows)).containsExactly("1|10|gone", "2|2|gone", "3|30|live", "4|4|gone");

        source.execute("INSERT INTO t VALUES (2, 2)");
        follow(target, "--deletes", "soft").counts(1, 1, 0, 0, 0);
        assertThat(target.rows(rows)).containsExactly("1|10|gone", "2|2|live", "3|30|live", "4|4|gone");
    }

    @ParameterizedTest
    @EnumSource
    void foreignAndUniqueKeysHoldWhateverTheOrderOfChanges(Destination destination) {
        ScratchDatabase target = database(destination);
        source.execute("""
                CREATE TABLE p (id int PRIMARY KEY, boss int REFERENCES p);
                CREATE TABLE c (id int PRIMARY KEY, p int REFERENCES p ON DELETE CASCADE ON UPDATE CASCADE, code int UNIQUE);
                CREATE TABLE g (id int PRIMARY KEY, p int REFERENCES p ON DELETE SET NULL);
                INSERT INTO p VALUES (1, NULL), (2, NULL), (3, NULL); INSERT INTO c VALUES (1, 1, 1), (2, 2, 2), (3, 3, 3); INSERT INTO g VALUES (1, 3)""");
        follow(target).exits(0);

        for (String changes : List.of(
                "INSERT INTO p VALUES (5, 6), (6, NULL); INSERT INTO c VALUES (5, 5, 5)",
                "UPDATE c SET p = 5 WHERE id = 1; DELETE FROM p WHERE id = 1",
                "UPDATE p SET id = 20 WHERE id = 2",
                "DELETE FROM p WHERE id = 3",
                "UPDATE c SET code = 0 WHERE id = 1; UPDATE c SET code = 1 WHERE id = 2; UPDATE c SET code = 2 WHERE id = 1")) {
            source.execute(changes);
            assertThat(follow(target).exits(0).err()).isEmpty();
            assertSame(target, "p", "c", "g");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aRowThatLeavesTheFilterIsDeletedButAnotherFlowsIsNot(Destination destination) {
        ScratchDatabase target = database(destination);
        source.execute(
                "CREATE TABLE t (id int PRIMARY KEY, region varchar(2), v int); INSERT INTO t VALUES (1, 'eu', 0), (2, 'eu', 0), (3, 'us', 0), (4, 'us', 0)");
        Object[] europe = {"--where", "region = 'eu'", "--mode", "mirror"};
        follow(target, europe).counts(2, 2, 0, 0, 0);
        target.execute("INSERT INTO \"t\" VALUES (4, 'us', 0)");

        source.execute(
                "UPDATE t SET region = 'us' WHERE id = 1; UPDATE t SET region = 'eu' WHERE id = 3; UPDATE t SET v = 1 WHERE id = 4; INSERT INTO t VALUES (5, 'us', 0)");
        follow(target, europe).counts(4, 1, 1, 2, 0);

        assertThat(target.rows("SELECT * FROM \"t\" ORDER BY 1")).containsExactly("2|eu|0", "3|eu|0", "4|us|0");
        follow(target, "--where", "region = 'us'", "--mode", "mirror").exits(2).says("filter", "--full-refresh");
    }

    @ParameterizedTest
    @EnumSource
    void aKeyThatGainsDecimalsIsStillOneRow(Destination destination) {
        ScratchDatabase target = database(destination);
        source.execute("CREATE TABLE t (id numeric PRIMARY KEY, v int); INSERT INTO t VALUES (1.5, 1), (2, 2)");
        follow(target).exits(0);

        source.execute(
                "UPDATE t SET id = 1.50, v = 3 WHERE v = 1; DELETE FROM t WHERE v = 2; INSERT INTO t VALUES (2.0, 4); UPDATE t SET id = 2.00 WHERE v = 4");
        follow(target).exits(0);
        assertThat(target.rows("SELECT \"v\" FROM \"t\" ORDER BY 1")).containsExactly("3", "4");
    }

    @ParameterizedTest
    @EnumSource
    void aRejectStandsUntilItsRowChangesAgain(Destination destination) {
        ScratchDatabase target = database(destination)
                .execute("CREATE TABLE \"t\" (\"id\" int PRIMARY KEY, \"v\" int NOT NULL CHECK (\"v\" < 100))");
        source.execute("CREATE TABLE t (id int PRIMARY KEY, v int); INSERT INTO t VALUES (1, 1), (2, 2)");
        follow(target).exits(0);

        source.execute("UPDATE t SET v = 100 WHERE id = 1; INSERT INTO t VALUES (3, NULL), (4, 4), (5, 500)");
        follow(target).counts(4, 1, 0, 0, 3);
        follow(target).counts(0, 0, 0, 0, 0);
        assertThat(target.rows("SELECT * FROM \"t\" ORDER BY 1")).containsExactly("1|1", "2|2", "4|4");

        source.execute("UPDATE t SET v = 99 WHERE id = 1; DELETE FROM t WHERE id = 3");
        follow(target).counts(2, 1, 0, 1, 0);
        assertThat(target.rows("SELECT \"row_key\" FROM \"_millrace_rejects\""
                        .replace("row_key", destination == Destination.H2 ? "ROW_KEY" : "row_key")))
                .containsExactly("5");

        source.execute("UPDATE t SET v = NULL WHERE id = 2; INSERT INTO t VALUES (6, 6)");
        follow(target, "--max-rejects", 1).exits(1).says("stopped at its last commit", "NULL");
        assertThat(target.rows("SELECT * FROM \"t\" ORDER BY 1")).containsExactly("1|99", "2|2", "4|4");
        follow(target).counts(2, 1, 0, 0, 1);
    }

    @Test
    void aChangeIsNotCompletedFromARowWhoseLastVersionWasRejected() {
        ScratchDatabase target =
                database(Engine.POSTGRES).execute("CREATE TABLE t (id int PRIMARY KEY, n int NOT NULL, a text)");
        source.execute("CREATE TABLE t (id int PRIMARY KEY, n int, a text); INSERT INTO t VALUES (1, 0, 'old')");
        follow(target).exits(0);
        source.execute("UPDATE t SET n = NULL, a = " + LARGE.formatted(1));
        follow(target).exits(3);

        source.execute("UPDATE t SET n = 1");
        follow(target).exits(0).says("Loading t again");

        assertSame(target, "t");
    }

    @Test
    void aMergeDeletesNothingAndAnAppendChangesNothing() {
        ScratchDatabase merged = database(Engine.POSTGRES);
        ScratchDatabase appended = database(Engine.POSTGRES);
        source.execute("CREATE TABLE t (id int PRIMARY KEY, v int); INSERT INTO t VALUES (1, 1), (2, 2)");
        follow(merged, "--mode", "merge").exits(0);
        follow(appended, "--mode", "append").exits(0);

        source.execute(
                "DELETE FROM t WHERE id = 1; UPDATE t SET v = 20; INSERT INTO t VALUES (3, 3); DELETE FROM t WHERE id = 3");
        follow(merged, "--mode", "merge").counts(4, 2, 0, 2, 0);
        follow(appended, "--mode", "append").counts(4, 1, 0, 2, 1);

        assertThat(merged.rows("SELECT * FROM t ORDER BY 1")).containsExactly("1|1", "2|20", "3|3");
        assertThat(appended.rows("SELECT * FROM t ORDER BY 1")).containsExactly("1|1", "2|2", "3|3");
    }

    @OnEachEngine
    void aKeyMayChangeItsCaseButTwoKeysAreNotMerged(Engine engine) {
        ScratchDatabase target = database(engine)
                .execute(
                        switch (engine) {
                            case POSTGRES -> "CREATE EXTENSION citext; CREATE TABLE t (id citext PRIMARY KEY, v int)";
                            case MARIADB ->
                                "CREATE TABLE t (id varchar(9) COLLATE utf8mb4_general_ci PRIMARY KEY, v int)";
                            case SQLITE -> "CREATE TABLE t (id text COLLATE NOCASE PRIMARY KEY, v int)";
                        });
        source.execute("CREATE TABLE t (id varchar(9) PRIMARY KEY, v int); INSERT INTO t VALUES ('a', 1), ('b', 2)");
        follow(target).exits(0);

        source.execute("UPDATE t SET id = 'A' WHERE id = 'a'; INSERT INTO t VALUES ('B', 3)");
        follow(target).exits(3).says("collation");
        source.execute("DELETE FROM t WHERE id = 'B'");
        follow(target).exits(0);

        assertThat(target.rows("SELECT * FROM t ORDER BY v")).containsExactly("A|1", "b|2");
    }

    @OnEachEngine
    void rowsWithCascadingChildrenMaySwapUniqueValues(Engine engine) {
        ScratchDatabase target = database(engine);
        source.execute("""
                CREATE TABLE p (id int PRIMARY KEY, v int, place int NOT NULL UNIQUE, code varchar(9) NOT NULL UNIQUE);
                CREATE TABLE c (id int PRIMARY KEY, p int REFERENCES p ON DELETE CASCADE);
                INSERT INTO p VALUES (1, 0, 1, 'a'), (2, 0, 2, 'b'); INSERT INTO c VALUES (1, 1)""");
        follow(target).exits(0);

        source.execute(
                "BEGIN; UPDATE p SET place = -place, code = code || '!'; UPDATE p SET v = 1, place = 3 + place, code = substr('ba', id, 1); COMMIT");
        follow(target).counts(4, 2, 0, 2, 0);

        assertSame(target, "p", "c");
    }

    @Test
    void aMirrorsKeyMustBeUniqueInTheSourceAndIsANumberHoweverItIsSpelled() {
        ScratchDatabase target = database(Engine.POSTGRES);
        source.execute(
                "CREATE TABLE t (id numeric NOT NULL); ALTER TABLE t REPLICA IDENTITY FULL; INSERT INTO t VALUES (1.0), (10)");
        follow(target, "--key", "id", "--deletes", "soft").exits(2).says("needs a unique index");
        source.execute("CREATE UNIQUE INDEX ON t (id)");
        follow(target, "--key", "id", "--deletes", "soft").exits(0);

        source.execute("BEGIN; DELETE FROM t; INSERT INTO t VALUES (1.00); COMMIT");
        follow(target, "--key", "id", "--deletes", "soft").exits(0);

        assertThat(target.rows("SELECT id, _millrace_deleted_at IS NULL FROM t ORDER BY 1"))
                .containsExactly("1.00|t", "10|f");
    }

    @Test
    void aNamedFlowGoesOnWhenItsTargetMoves() throws IOException {
        source.execute("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1)");
        follow(ScratchDatabase.sqlite(folder.resolve("old.db")), "--name", "shop")
                .exits(0);
        ScratchDatabase moved = ScratchDatabase.sqlite(Files.move(folder.resolve("old.db"), folder.resolve("new.db")));

        source.execute("INSERT INTO t VALUES (2)");
        follow(moved, "--name", "shop").counts(1, 1, 0, 0, 0);
        run("teardown", source, moved, "--name", "shop").exits(0);

        assertThat(source.rows("SELECT pubname FROM pg_publication")).isEmpty();
    }

    @Test
    void aTransactionLargerThanMemoryArrivesWhole() throws Exception {
        ScratchDatabase target =
                database(Engine.POSTGRES).execute("CREATE TABLE t (id int PRIMARY KEY, n int NOT NULL, s text)");
        source.execute("CREATE TABLE t (id int PRIMARY KEY, n int, s text)");
        follow(target).exits(0);
        String totals = "SELECT count(*), sum(id), sum(n), sum(length(s)) FROM t WHERE n IS NOT NULL";
        String insert = "INSERT INTO t SELECT g, 0, repeat('x', 1500) FROM generate_series(%d, %d) g;";

        // The second has a reject, and so cannot take the shortcut.
        for (int first : List.of(1, 40_001)) {
            source.execute("BEGIN;" + insert.formatted(first, first + 39_999)
                    + "UPDATE t SET n = n + 1 WHERE id % 7 = 0; DELETE FROM t WHERE id % 5 = 0;"
                    + "UPDATE t SET id = -id WHERE id % 11 = 0 AND id > 0; INSERT INTO t VALUES (" + (first + 4) + ", "
                    + (first == 1 ? 1 : null) + ", ''); COMMIT");
            try (Child child =
                    Child.start(folder, List.of(), List.of("-Xmx48m"), "sync", source, target, "--changes", "log")) {
                assertThat(child.finish().exits(first == 1 ? 0 : 3).err()).doesNotContain("Loading");
            }
            assertThat(target.row(totals)).isEqualTo(source.row(totals));
        }
    }

    @Test
    void whatChangesCannotKeepInStepIsRefusedBeforeAnythingIsMade() {
        ScratchDatabase target = database(Engine.POSTGRES);
        source.execute("CREATE TABLE t (id int)");

        follow(target).exits(2).says("needs a key");
        follow(target, "--dry-run").says("needs a key");
        follow(target, "--query", "SELECT 1", "--into", "q").exits(2).says("not --query");
        sync(source, folder.resolve("t.csv"), "--changes", "log").exits(2).says("needs a database");

        assertThat(source.rows("SELECT pubname FROM pg_publication")).isEmpty();
        assertThat(target.tables()).isEmpty();
    }
}
