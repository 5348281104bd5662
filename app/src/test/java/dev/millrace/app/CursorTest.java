package dev.millrace.app;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.testkit.scratch.CuttingProxy;
import dev.millrace.testkit.scratch.ScratchDatabase;
import dev.millrace.testkit.scratch.ScratchServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class CursorTest extends CommandTest {
    private static final String ALL = "SELECT id, v FROM t ORDER BY id";

    /** Rows 1 to 3, a minute apart from 10:01. */
    private ScratchDatabase source(Engine engine) {
        return database(engine)
                .execute("CREATE TABLE t (id int PRIMARY KEY, v varchar(20), modified " + clock(engine) + ")")
                .execute("INSERT INTO t VALUES (1, 'a', " + at(1) + "), (2, 'b', " + at(2) + "), (3, 'c', " + at(3)
                        + ")");
    }

    private static String clock(Engine engine) {
        return engine == Engine.POSTGRES ? "timestamp" : "datetime";
    }

    private static String at(int minute) {
        return "'2024-01-01 10:" + (minute < 10 ? "0" : "") + minute + ":00'";
    }

    /** Runs until no other test's transaction has held the position back, and adds up what the runs wrote. */
    static Result settled(Object... arguments) {
        List<Result> runs = new ArrayList<>();
        await().pollDelay(Duration.ZERO)
                .pollInSameThread()
                .atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> {
                    runs.add(sync(arguments));
                    assertThat(runs.get(runs.size() - 1).err()).doesNotContain(" waits for ");
                });
        return new Result(
                runs.stream().mapToInt(Result::status).max().orElseThrow(),
                runs.stream().map(Result::out).collect(joining()),
                runs.stream().map(Result::err).collect(joining()));
    }

    private static Result poll(Object source, Object target, Object... more) {
        return settled(Stream.concat(Stream.of(source, target, "--cursor", "modified"), Stream.of(more))
                .toArray());
    }

    private static Result wrote(Result result, long written, long deleted) {
        result.exits(0);
        assertThat(List.of(result.total("written"), result.total("deleted")))
                .as(result.err())
                .containsExactly(written, deleted);
        assertThat(result.err()).doesNotContain(" whole, since ");
        return result;
    }

    @OnEachEngine
    void aMirrorTakesInsertsUpdatesKeyChangesAndDeletesWithoutReadingTheRest(Engine engine) {
        ScratchDatabase source = source(engine);
        ScratchDatabase target = database(engine);
        wrote(poll(source, target), 3, 0);

        source.execute("UPDATE t SET v = 'unseen' WHERE id = 1; UPDATE t SET id = 9, modified = " + at(4)
                + " WHERE id = 2;" + " UPDATE t SET v = 'C', modified = " + at(5)
                + " WHERE id = 3; INSERT INTO t VALUES (4, 'd', " + at(6) + ")");

        wrote(poll(source, target), 3, 1);
        assertThat(target.rows(ALL)).containsExactly("1|a", "3|C", "4|d", "9|b");
        poll(source, target).counts(1, 0, 0, 1, 0);

        wrote(poll(source, target, "--full-refresh"), 1, 0);
        assertThat(target.rows(ALL)).isEqualTo(source.rows(ALL));
    }

    @OnEachEngine
    void tiesAndNullCursorsArriveInAMerge(Engine engine) {
        ScratchDatabase source = source(engine);
        ScratchDatabase target = database(Engine.SQLITE);
        wrote(poll(source, target, "--mode", "merge"), 3, 0);

        source.execute("INSERT INTO t VALUES (4, 'tie', " + at(3)
                + "), (5, 'null', NULL); UPDATE t SET v = 'same second' WHERE id = 3;" + " DELETE FROM t WHERE id = 1");
        wrote(poll(source, target, "--mode", "merge"), 3, 0).says("have NULL in modified");
        assertThat(target.rows(ALL)).containsExactly("1|a", "2|b", "3|same second", "4|tie", "5|null");
    }

    @OnEachEngine
    void anAppendWithoutAKeyTakesTiesNullsAndEqualRowsOnceEach(Engine engine) {
        ScratchDatabase source = database(engine)
                .execute("CREATE TABLE t (id int, v varchar(9), modified " + clock(engine) + ");"
                        + " INSERT INTO t VALUES (1, 'a', " + at(1) + "), (1, 'a', " + at(1) + "), (2, 'null', NULL)");
        ScratchDatabase target = database(engine);
        wrote(poll(source, target, "--mode", "append"), 3, 0);
        wrote(poll(source, target, "--mode", "append"), 0, 0);

        source.execute("INSERT INTO t VALUES (1, 'a', " + at(1) + "), (3, 'null', NULL), (4, 'new', " + at(2) + ")");
        wrote(poll(source, target, "--mode", "append"), 3, 0);
        source.execute("INSERT INTO t VALUES (5, 'new', " + at(3) + ")");
        wrote(poll(source, target, "--mode", "append", "--full-refresh"), 1, 0);
        wrote(poll(source, target, "--mode", "append"), 0, 0);
        assertThat(target.rows(ALL)).hasSize(7).isEqualTo(source.rows(ALL));
    }

    @OnEachEngine
    void aLargeMirrorFindsADeleteOrADifferenceThatLeavesItsCountAlone(Engine engine) {
        ScratchDatabase source = source(Engine.SQLITE)
                .execute("WITH RECURSIVE n (i) AS (SELECT 10 UNION ALL SELECT i + 1 FROM n WHERE i < 25010)"
                        + " INSERT INTO t SELECT i, 'bulk', " + at(1) + " FROM n");
        ScratchDatabase target = database(engine);
        poll(source, target).exits(0);
        source.execute(
                "UPDATE t SET modified = " + at(4) + " WHERE id = 1; INSERT INTO t VALUES (4, 'd', " + at(5) + ")");
        wrote(poll(source, target), 2, 0);
        source.execute("UPDATE t SET id = 5, modified = " + at(6) + " WHERE id = 500");
        wrote(poll(source, target), 1, 1);
        source.execute("UPDATE t SET v = 'late', modified = " + at(2) + " WHERE id = 600");
        poll(source, target).counts(25005, 1, 0, 25004, 0);
        source.execute("DELETE FROM t WHERE id % 7 = 0");
        wrote(poll(source, target), 0, 3571);
        assertThat(target.rows(ALL)).isEqualTo(source.rows(ALL));
    }

    @Test
    void aLargeTieIsReadAgainOnlyWhenItGrows() {
        ScratchDatabase source = source(Engine.POSTGRES)
                .execute("INSERT INTO t SELECT n, 'bulk', " + at(5) + " FROM generate_series(101, 600) n");
        ScratchDatabase target = database(Engine.SQLITE);
        poll(source, target, "--mode", "merge").counts(503, 503, 0, 0, 0);
        poll(source, target, "--mode", "merge").counts(0, 0, 0, 0, 0);

        source.execute("INSERT INTO t VALUES (4, 'tie', " + at(5) + ")");
        poll(source, target, "--mode", "merge").counts(501, 1, 0, 500, 0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"mirror", "merge", "append"})
    void aRowThatAnApplicationDatesBehindThePositionIsFound(String mode) {
        ScratchDatabase source = source(Engine.SQLITE);
        ScratchDatabase target = database(Engine.POSTGRES);
        poll(source, target, "--mode", mode).exits(0);

        source.execute("INSERT INTO t VALUES (4, 'slow clock', " + at(2) + ")");
        assertThat(poll(source, target, "--mode", mode).exits(0).total("written"))
                .isOne();
        assertThat(target.rows(ALL)).isEqualTo(source.rows(ALL));
    }

    @ParameterizedTest
    @CsvSource({"POSTGRES, merge", "POSTGRES, append", "MARIADB, append"})
    void aLateCommitHoldsThePositionAndIsNamed(Engine engine, String mode) throws SQLException {
        ScratchDatabase source = source(engine);
        ScratchDatabase target = database(Engine.SQLITE);
        poll(source, target, "--mode", mode).exits(0);

        try (Connection late = source.connect()) {
            late.setAutoCommit(false);
            late.createStatement().execute("INSERT INTO t VALUES (4, 'late', " + at(4) + ")");
            source.execute("INSERT INTO t VALUES (5, 'early', " + at(5) + ")");
            Result blocked = sync(source, target, "--cursor", "modified", "--mode", mode)
                    .says("The position of t waits for the ");
            wrote(blocked, mode.equals("merge") ? 1 : 0, 0);
            assertThat(position(target)).startsWith("cursor1;2024-01-01 10:03:00;");
            late.commit();
        }
        wrote(poll(source, target, "--mode", mode), mode.equals("merge") ? 1 : 2, 0);
        assertThat(target.rows(ALL)).isEqualTo(source.rows(ALL));
        assertThat(position(target)).startsWith("cursor1;2024-01-01 10:05:00;");
    }

    @Test
    void aPositionRisesAlthoughSomeTransactionIsAlwaysOpen() throws SQLException {
        ScratchDatabase source = source(Engine.POSTGRES);
        ScratchDatabase target = database(Engine.SQLITE);
        poll(source, target).exits(0);

        try (Connection first = source.connect();
                Connection second = source.connect()) {
            first.createStatement().execute("BEGIN");
            source.execute("INSERT INTO t VALUES (5, 'e', " + at(5) + ")");
            wrote(sync(source, target, "--cursor", "modified"), 1, 0).says("waits for");
            first.createStatement().execute("INSERT INTO t VALUES (4, 'late', " + at(4) + "); COMMIT");
            second.createStatement().execute("BEGIN");
            source.execute("INSERT INTO t VALUES (6, 'f', " + at(6) + ")");
            wrote(sync(source, target, "--cursor", "modified"), 2, 0).says("waits for");
            assertThat(position(target)).startsWith("cursor1;2024-01-01 10:05:00;");
        }
    }

    @Test
    void aTransactionStillHoldsThePositionOnceItIsPrepared() throws Exception {
        try (ScratchServer server = ScratchServer.postgres("max_prepared_transactions=2")) {
            ScratchDatabase source = server.database()
                    .execute("CREATE TABLE t (id serial PRIMARY KEY, v text); INSERT INTO t (v) VALUES ('a')");
            ScratchDatabase target = database(Engine.SQLITE);
            sync(source, target, "--cursor", "id").exits(0);
            try (Connection late = source.connect()) {
                late.createStatement().execute("BEGIN; INSERT INTO t (v) VALUES ('late')");
                source.execute("INSERT INTO t (v) VALUES ('early')");
                sync(source, target, "--cursor", "id").says("waits for the transaction of process");
                late.createStatement().execute("PREPARE TRANSACTION 'order 7'");
            }
            sync(source, target, "--cursor", "id").says("waits for the prepared transaction 'order 7'");
            source.execute("COMMIT PREPARED 'order 7'");
            wrote(sync(source, target, "--cursor", "id"), 1, 0);
        }
    }

    @ParameterizedTest
    @CsvSource({"POSTGRES, 3", "POSTGRES, -8", "MARIADB, 3", "SQLITE, 3"})
    void anUpdateArrivesAtOnceWhateverZoneItsCursorIsWrittenIn(Engine engine, int hours) {
        ScratchDatabase source = source(engine);
        ScratchDatabase target = database(Engine.SQLITE);
        for (String value : List.of("first", "second")) {
            String now = java.time.LocalDateTime.now(java.time.ZoneOffset.ofHours(hours))
                    .withNano(0)
                    .toString();
            source.execute("UPDATE t SET v = '" + value + "', modified = '" + now + "' WHERE id = 1");
            wrote(poll(source, target, "--mode", "merge"), value.equals("first") ? 3 : 1, 0);
            assertThat(target.row("SELECT v FROM t WHERE id = 1")).isEqualTo(value);
        }
    }

    @Test
    void aRowFromTheFutureDoesNotTakeThePositionWithIt() {
        ScratchDatabase source = source(Engine.POSTGRES)
                .execute("INSERT INTO t VALUES (7, 'typo', '2999-01-01'), (8, 'open', 'infinity')");
        ScratchDatabase target = database(Engine.POSTGRES);
        wrote(poll(source, target), 5, 0).says("clock has not passed");
        assertThat(position(target)).startsWith("cursor1;2024-01-01 10:03:00;");
    }

    @Test
    void anAppendWaitsForTheCurrentSecondToPass() {
        ScratchDatabase source = database(Engine.POSTGRES)
                .execute("CREATE TABLE t (id int, v text, modified timestamptz(0) DEFAULT now())");
        source.execute("INSERT INTO t VALUES (1, 'a')");
        wrote(poll(source, database(Engine.SQLITE), "--mode", "append"), 1, 0);
        assertThat(source.row("SELECT now() >= modified + '1 second' FROM t")).isEqualTo("t");
    }

    @Test
    void mysqlTimestampsAndZeroDatesFallOnOneSideOfThePosition() {
        ScratchDatabase source = database(Engine.MARIADB)
                .execute(
                        "CREATE TABLE t (id int PRIMARY KEY, v text,"
                                + " modified timestamp(6) NOT NULL DEFAULT now(6) ON UPDATE now(6)); INSERT INTO t VALUES (1, 'zero', 0), (2, 'b', DEFAULT), (3, 'c', DEFAULT)");
        ScratchDatabase target = database(Engine.MARIADB);
        wrote(poll(source, target), 3, 0);
        source.execute("UPDATE t SET v = 'B' WHERE id = 2");
        wrote(poll(source, target), 1, 0);
        poll(source, target).counts(1, 0, 0, 1, 0);
        assertThat(target.rows(ALL)).containsExactly("1|zero", "2|B", "3|c");
    }

    @Test
    void sqliteTimesAreComparedWhateverTheirSpelling() {
        ScratchDatabase source =
                source(Engine.SQLITE).execute("UPDATE t SET modified = '2024-01-01T10:04:00Z' WHERE id = 3");
        ScratchDatabase target = database(Engine.SQLITE);
        wrote(poll(source, target), 3, 0);
        source.execute("INSERT INTO t VALUES (4, 'd', " + at(5)
                + "), (5, 'e', '2024-01-01 08:06:00-02:00'), (6, 'f', 'yesterday')");
        wrote(poll(source, target), 3, 0);
        assertThat(position(target)).startsWith("cursor1;2024-01-01 10:06:00+00:00;");
    }

    @Test
    void aSourceWhoseTransactionsAreNotEnoughSaysSo() {
        ScratchDatabase cached = database(Engine.POSTGRES)
                .execute(
                        "CREATE TABLE t (id int GENERATED ALWAYS AS IDENTITY (CACHE 20) PRIMARY KEY, v text); CREATE TABLE plain (id serial PRIMARY KEY)");
        ScratchDatabase target = database(Engine.SQLITE);
        sync(cached, target, "--cursor", "id", "--table", "t").exits(0).says("sequence t_id_seq caches values");
        assertThat(sync(cached, target, "--cursor", "id", "--table", "plain")
                        .exits(0)
                        .err())
                .isEmpty();

        ScratchDatabase source = source(Engine.MARIADB);
        String user = source.row("SELECT database()");
        source.execute("CREATE USER " + user + " IDENTIFIED BY 'p'; GRANT SELECT ON t TO " + user);
        try {
            sync(
                            source.endpoint().replaceFirst("//.*@", "//" + user + ":p@"),
                            database(Engine.SQLITE),
                            "--cursor",
                            "modified")
                    .counts(3, 3, 0, 0, 0)
                    .says("lacks the PROCESS privilege");
        } finally {
            source.execute("DROP USER " + user);
        }
    }

    @ParameterizedTest
    @EnumSource(Embedded.class)
    void anyJdbcDatabaseIsASourceAndATarget(Embedded kind) {
        ScratchDatabase source = kind.database(
                "CREATE TABLE t (id int PRIMARY KEY, v varchar(9), modified timestamp)",
                "INSERT INTO t VALUES (1, 'a', " + at(1) + "), (2, 'b', " + at(2) + "), (3, 'c', " + at(3) + ")");
        ScratchDatabase target = kind.database();
        wrote(poll(source, target), 3, 0).says("does not say which transactions are open");

        Embedded.execute(
                source,
                "DELETE FROM t WHERE id = 2",
                "UPDATE t SET v = 'C', modified = '2024-01-01 10:04:00.5' WHERE id = 3");
        poll(source, target).counts(1, 1, 1, 0, 0);
        source.execute("INSERT INTO t VALUES (4, 'late', " + at(2) + ")");
        poll(source, target).says("T whole, since");
        assertThat(target.rows(ALL)).containsExactly("1|a", "3|C", "4|late");
    }

    @OnEachEngine
    void aRowThatLeavesAFilterOrAQueryIsDeleted(Engine engine) {
        ScratchDatabase source = source(engine).execute("CREATE VIEW w AS SELECT * FROM t WHERE v <> 'gone'");
        List<List<String>> picks = List.of(
                List.of("--where", "v <> 'gone' -- why"),
                List.of("--table", "w", "--into", "t", "--key", "id"),
                List.of("--query", "SELECT * FROM t WHERE v <> 'gone'", "--into", "t", "--key", "id"));
        List<ScratchDatabase> targets =
                picks.stream().map(pick -> database(Engine.SQLITE)).toList();
        IntStream.range(0, 3)
                .forEach(each ->
                        wrote(poll(source, targets.get(each), picks.get(each).toArray()), 3, 0));

        source.execute(
                "UPDATE t SET v = CASE id WHEN 1 THEN 'gone' ELSE 'B' END, modified = " + at(4) + " WHERE id < 3");
        for (int each = 0; each < 3; each++) {
            wrote(poll(source, targets.get(each), picks.get(each).toArray()), 1, 1);
            assertThat(targets.get(each).rows(ALL)).containsExactly("2|B", "3|c");
        }
    }

    @Test
    void aSoftlyDeletedKeyIsLiveAgainWhenItComesBack() {
        ScratchDatabase source = source(Engine.SQLITE);
        ScratchDatabase target = database(Engine.POSTGRES);
        poll(source, target, "--deletes", "soft").exits(0);
        source.execute("DELETE FROM t WHERE id < 3");
        wrote(poll(source, target, "--deletes", "soft"), 0, 2);
        source.execute("INSERT INTO t VALUES (1, 'back', " + at(4) + ")");
        wrote(poll(source, target, "--deletes", "soft"), 1, 0);
        assertThat(target.rows("SELECT v, _millrace_deleted_at IS NULL FROM t ORDER BY id"))
                .containsExactly("back|t", "b|f", "c|t");
    }

    @Test
    void aChangeOfDefinitionOrAReplacedTargetLoadsTheTableWhole() {
        ScratchDatabase source = source(Engine.POSTGRES);
        ScratchDatabase target = database(Engine.POSTGRES);
        poll(source, target, "--mode", "merge").exits(0);
        source.execute("ALTER TABLE t ADD n int DEFAULT 42");
        poll(source, target, "--mode", "merge").counts(3, 3, 0, 0, 0);
        source.execute("ALTER TABLE t ALTER n TYPE int USING n + id");
        poll(source, target, "--mode", "merge").counts(3, 3, 0, 0, 0);
        target.execute("DROP TABLE t");
        poll(source, target, "--mode", "merge").counts(3, 3, 0, 0, 0);
        assertThat(target.rows("SELECT n FROM t ORDER BY id")).containsExactly("43", "44", "45");
    }

    @ParameterizedTest
    @CsvSource({"POSTGRES, modified", "MARIADB, modified", "SQLITE, id"})
    void aRejectStaysUntilItsRowChangesOrGoesAndCostsNoWholeLoad(Engine engine, String cursor) {
        ScratchDatabase source = source(Engine.SQLITE);
        ScratchDatabase target = database(engine)
                .execute("CREATE TABLE t (id int PRIMARY KEY, v varchar(20) CHECK (v <> 'bad'), modified "
                        + clock(engine) + ")");
        String rejects = "SELECT row_key FROM _millrace_rejects ORDER BY 1";
        sync(source, target, "--cursor", cursor).exits(0);
        source.execute("INSERT INTO t VALUES (4, 'bad', " + at(4) + "), (5, 'bad', " + at(5) + "), (6, 'bad', " + at(6)
                + "); DELETE FROM t WHERE id = 3");
        sync(source, target, "--cursor", cursor).counts(3, 0, 1, 0, 3);
        wrote(sync(source, target, "--cursor", cursor), 0, 0).counts(1, 0, 0, 1, 0);
        assertThat(target.rows(rejects)).containsExactly("4", "5", "6");

        source.execute("DELETE FROM t WHERE id = 4; UPDATE t SET v = 'good', modified = " + at(7) + " WHERE id = 6");
        wrote(sync(source, target, "--cursor", cursor), 1, 0);
        assertThat(target.rows(rejects)).containsExactly("5");
    }

    @OnEachEngine
    void aHistoryOfVersionsIsMergedByItsKeyWithoutAWholeLoad(Engine engine) {
        ScratchDatabase source = database(Engine.SQLITE)
                .execute(
                        "CREATE TABLE t (modified integer PRIMARY KEY, id int, v text); INSERT INTO t (id, v) VALUES (1, 'a'), (2, 'b'), (1, 'A'), (3, 'c')");
        ScratchDatabase target = database(engine);
        wrote(poll(source, target, "--mode", "merge", "--key", "id"), 3, 0);
        source.execute("INSERT INTO t (id, v) VALUES (2, 'B')");
        wrote(poll(source, target, "--mode", "merge", "--key", "id"), 1, 0);
        assertThat(target.rows(ALL)).containsExactly("1|A", "2|B", "3|c");
    }

    @Test
    void tiesArriveOnceEachWhenTheAnswerToTheirCommitIsLost() throws IOException {
        ScratchDatabase source = database(Engine.SQLITE).execute("CREATE TABLE t (id int, v text, modified datetime)");
        ScratchDatabase target = database(Engine.POSTGRES);
        try (CuttingProxy proxy = new CuttingProxy(target)) {
            int commits = 0;
            for (int round = 1; round <= 4; round++) {
                source.execute("INSERT INTO t SELECT column1, 'tie', " + at(round) + " FROM (VALUES (1), (2), (3))");
                // The first two rounds count the commits, of which the last publishes.
                proxy.cutAt(new CuttingProxy.Point(Long.MAX_VALUE, commits, round == 3));
                Result result = poll(source, proxy.endpoint(), "--mode", "append");
                assertThat(result.exits(0).err().contains("Trying again")).isEqualTo(round >= 3);
                assertThat(target.rows(ALL)).hasSize(3 * round);
                commits = round == 2 ? proxy.commits() : commits;
            }
        }
    }

    @Test
    void aFileTakesOnlyAnAppend() throws IOException {
        ScratchDatabase source = source(Engine.SQLITE);
        Path file = folder.resolve("t.csv");
        poll(source, file).exits(2).says("--cursor needs --mode append");
        wrote(poll(source, file, "--mode", "append"), 3, 0);
        source.execute("INSERT INTO t VALUES (4, 'tie', " + at(3) + "), (5, 'e', " + at(5) + ")");
        wrote(poll(source, file, "--mode", "append"), 2, 0);
        wrote(poll(source, file, "--mode", "append"), 0, 0);
        assertThat(Files.readAllLines(file))
                .extracting(line -> line.split(",", -1)[0])
                .containsExactly("id", "1", "2", "3", "4", "5");
        poll(file, database(Engine.SQLITE), "--key", "id").exits(2).says("such as a database");
    }

    @Test
    void tablesWithoutTheColumnAreReadWholeAndMistakesAreRefused() {
        ScratchDatabase source = source(Engine.SQLITE)
                .execute("CREATE TABLE lookup (id int PRIMARY KEY); CREATE TABLE log (modified datetime)");
        ScratchDatabase target = database(Engine.SQLITE);
        sync(source, target, "--cursor", "modifed").exits(2).says("Did you mean modified?");
        sync(source, target, "--cursor", "v").exits(2).says("must be a timestamp, a date or a number");
        poll(source, target, "--table", "log").exits(2).says("--key");
        poll(source, target, "--mode", "append").exits(2).says("no column modified in lookup");
        poll(source, target, "--dry-run")
                .exits(0)
                .says("for lack of a column modified: lookup", "for lack of a key: log");
        assertThat(target.tables()).isEmpty();

        poll(source, target).exits(0);
        source.execute("INSERT INTO lookup VALUES (1)");
        wrote(poll(source, target), 1, 0);
        source.execute("INSERT INTO t VALUES (4, 'd', " + at(4) + ")");
        assertThat(poll(source, target, "--table", "t", "--dry-run").exits(0).out())
                .containsPattern("(?i)rows\":1\\b");
        poll(source, target, "--table", "t", "--where", "id > 1")
                .exits(2)
                .says("filter of t changed", "--full-refresh");
        poll(source, target, "--table", "t", "--where", "id > 1", "--dry-run").exits(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"merge", "append"})
    void aPositionThatIsSetByHandSkipsOrRepeatsRows(String mode) {
        ScratchDatabase source = source(Engine.POSTGRES);
        ScratchDatabase target = database(Engine.SQLITE);
        Function<String, Result> from = position -> {
            target.execute("UPDATE _millrace_state SET position = '" + position + "'");
            return poll(source, target, "--mode", mode);
        };
        poll(source, target, "--mode", mode).exits(0);
        source.execute("INSERT INTO t VALUES (4, 'skipped', " + at(4) + "), (5, 'e', " + at(5) + ")");

        wrote(from.apply("cursor1;2024-01-01 10:04:00"), 1, 0);
        wrote(poll(source, target, "--mode", mode), 0, 0);
        wrote(from.apply("cursor1;2024-01-01"), 1, 0);
        wrote(from.apply(""), 0, 0);
        from.apply("cursor1;17").exits(2).says("is no value of modified");
        from.apply("cursor1;0) OR (1=1").exits(2).says("is not the position of a cursor");
        from.apply("cursor2;17").exits(2).says("newer Millrace");
        assertThat(target.rows(ALL)).isEqualTo(source.rows(ALL));
    }

    private static String position(ScratchDatabase target) {
        return target.row("SELECT position FROM _millrace_state");
    }

    @Test
    void aDateWithoutADayDoesNotHideTheRowsBelowIt() {
        ScratchDatabase source = database(Engine.MARIADB)
                .execute(
                        "SET sql_mode = ''; CREATE TABLE t (id int PRIMARY KEY, u date); INSERT INTO t VALUES (1, '2019-01-01'), (2, '2020-01-01'), (3, '2020-06-00')");
        ScratchDatabase target = database(Engine.MARIADB);

        sync(source, target, "--cursor=u", "--mode=append").exits(0);

        assertThat(target.rows("SELECT id FROM t")).contains("1", "2");
    }
}
