package dev.millrace.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.millrace.testkit.scratch.ScratchDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresTest extends CommandTest {
    private static final String AWKWARD = """
            CREATE SCHEMA "odd ""s""\"; CREATE EXTENSION citext;
            CREATE TYPE "odd ""s""\".mood AS ENUM ('sad', 'it''s ok');
            CREATE DOMAIN positive AS numeric(6,2) NOT NULL CHECK (VALUE > 0);
            CREATE TYPE span AS RANGE (subtype = float8);
            CREATE TYPE pair AS (n int, m "odd ""s""\".mood);
            CREATE TABLE "order" ("group" int PRIMARY KEY, "unitPrice" positive, m "odd ""s""\".mood, tags text[], days daterange,
              s span, i interval, ip inet, doc jsonb, c char(3), bits varbit, z timetz, p point, x xml, cash money,
              f float8, r real, n numeric, at timestamptz, b bytea);
            INSERT INTO "order" VALUES
              (1, 1.5, 'it''s ok', '{a,NULL,"b,\\\\c"}', '[2020-01-01,)', '[1.5,2)', '1 mon -2 days 03:00', '10.0.0.1', '{"a": 1.0}', 'a',
                '101', '10:00+02', '(1,2)', '<a/>', 1.25, 1e-300, 0.1, 1.10, '0044-03-15 12:00+00 BC', '\\x00'),
              (2, 2, NULL, '{}', 'empty', NULL, '24 hours', NULL, 'null', '', '', NULL, NULL, NULL, NULL, 'NaN', 'Infinity', 'NaN', 'infinity', '');
            CREATE TABLE "odd ""s""\"."a;b" (id int REFERENCES "order", moods "odd ""s""\".mood[], p pair, e citext, t text);
            INSERT INTO "odd ""s""\"."a;b" VALUES (1, '{sad}', '(,)', 'Ab', E'tab\\t\\\\N\\r\\n'), (2, NULL, NULL, NULL, '');
            """;
    private static final List<String> AWKWARD_ROWS = List.of(
            "SELECT t::text FROM \"order\" t ORDER BY 1", "SELECT r::text FROM \"odd \"\"s\"\"\".\"a;b\" r ORDER BY 1");

    @Test
    void userDefinedTypesArriveUsableInAnEmptyDatabase() {
        ScratchDatabase source = ScratchDatabase.postgres().execute(AWKWARD);
        source.execute("UPDATE \"order\" SET f = '-0' WHERE \"group\" = 1");
        ScratchDatabase target = ScratchDatabase.postgres();
        sync(source, target).counts(4, 4, 0, 0, 0);
        sync(source, target).counts(4, 0, 0, 4, 0);
        source.execute("ALTER TYPE \"odd \"\"s\"\"\".mood ADD VALUE 'glum' BEFORE 'sad'");
        source.execute(
                "UPDATE \"order\" SET m = 'glum', i = '1 day', f = 0, n = 1.1 WHERE \"group\" = 2; UPDATE \"order\" SET f = 0 WHERE \"group\" = 1");
        sync(source, target).counts(4, 2, 0, 2, 0);
        String types = "SELECT attrelid::regclass, attname, format_type(atttypid, atttypmod) FROM pg_attribute"
                + " WHERE attnum > 0 AND attrelid IN (SELECT oid FROM pg_class WHERE relname IN ('order', 'a;b')) ORDER BY attrelid::regclass::text, attnum";
        for (String query : List.of(
                AWKWARD_ROWS.get(0), AWKWARD_ROWS.get(1), types, "SELECT enum_range(NULL::\"odd \"\"s\"\"\".mood)")) {
            assertThat(target.rows(query)).isEqualTo(source.rows(query));
        }
        assertThatThrownBy(() -> target.execute("UPDATE \"order\" SET \"unitPrice\" = -1"))
                .hasMessageContaining("positive_check");
        assertThatThrownBy(() -> target.execute("UPDATE \"order\" SET \"group\" = 1"))
                .hasMessageContaining("order_pkey");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqlite:%s/between.db", "%s/between/"})
    void everyValueSurvivesATripThroughAnotherSystem(String form) {
        String between = form.replace("%s", folder.toString());
        ScratchDatabase source = ScratchDatabase.postgres().execute(AWKWARD);
        ScratchDatabase back = ScratchDatabase.postgres().execute(AWKWARD + "TRUNCATE \"order\" CASCADE");
        sync(source, between).counts(4, 4, 0, 0, 0);
        sync(between, back, "--table", "order").counts(2, 2, 0, 0, 0);
        sync(between, back, "--table", "a;b", "--schema", "odd \"s\"").counts(2, 2, 0, 0, 0);
        AWKWARD_ROWS.forEach(query -> assertThat(back.rows(query)).isEqualTo(source.rows(query)));
    }

    @Test
    void partitionsAndInheritingTablesAreCopiedOnceAndViewsOnlyByName() {
        String tables = """
                CREATE TABLE events (id int PRIMARY KEY) PARTITION BY RANGE (id);
                CREATE TABLE events_low PARTITION OF events FOR VALUES FROM (0) TO (10);
                CREATE TABLE events_high PARTITION OF events DEFAULT;
                CREATE TABLE base (id int); CREATE TABLE heir () INHERITS (base);
                """;
        ScratchDatabase source = ScratchDatabase.postgres()
                .execute(
                        tables + "CREATE VIEW recent AS SELECT * FROM events WHERE id > 10;"
                                + "INSERT INTO events VALUES (1), (11), (12); INSERT INTO base VALUES (1); INSERT INTO heir VALUES (2)");
        ScratchDatabase target = ScratchDatabase.postgres();
        sync(source, target, "--table", "*").counts(5, 5, 0, 0, 0);
        assertThat(target.tables()).containsExactly("base", "events", "heir");
        sync(source, target, "--table", "recent").counts(2, 2, 0, 0, 0);

        ScratchDatabase alike = ScratchDatabase.postgres().execute(tables);
        sync(source, alike).counts(5, 5, 0, 0, 0);
        source.execute("DELETE FROM events WHERE id = 11");
        sync(source, alike).counts(4, 0, 1, 4, 0);
    }

    @Test
    void tablesOfOneNameInTwoSchemasStayApart() {
        ScratchDatabase source = ScratchDatabase.postgres()
                .execute(
                        "CREATE SCHEMA old; CREATE TABLE items AS SELECT 1 AS n; CREATE TABLE old.items AS SELECT 2 AS n");
        ScratchDatabase target = database(Engine.SQLITE);
        sync(source, target).exits(0).says("old.items becomes old_items");
        assertThat(target.row("SELECT * FROM items, old_items")).isEqualTo("1|2");
        sync(source, target, "--table", "old.*").exits(2);
    }

    @Test
    void generatedAndIdentityColumnsArriveAndTheNextInsertWorks() {
        String table =
                "CREATE TABLE items (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, n int, twice int GENERATED ALWAYS AS (2 * n) STORED);";
        ScratchDatabase source = ScratchDatabase.postgres().execute(table + "INSERT INTO items (n) VALUES (5), (6)");
        ScratchDatabase fresh = ScratchDatabase.postgres();
        ScratchDatabase alike = ScratchDatabase.postgres().execute(table);
        for (String change : List.of(
                "UPDATE items SET n = n", "UPDATE items SET n = 7 WHERE id = 1; INSERT INTO items (n) VALUES (8)")) {
            source.execute(change);
            for (ScratchDatabase target : List.of(fresh, alike)) {
                sync(source, target).exits(0);
                assertThat(target.rows("SELECT * FROM items ORDER BY 1"))
                        .isEqualTo(source.rows("SELECT * FROM items ORDER BY 1"));
            }
        }
        assertThat(alike.row("INSERT INTO items (n) VALUES (9) RETURNING id")).isEqualTo("4");
    }

    @Test
    void aViewIsReadInTheDatabasesOwnZone() {
        ScratchDatabase source = ScratchDatabase.postgres()
                .execute("CREATE VIEW days AS SELECT timestamptz '2024-01-01 20:00+00'::date AS day");
        assertThat(run("preview", source, "--table", "days").out())
                .as("in the server's zone, which is east of UTC")
                .contains("2024-01-02");
        source.execute("ALTER DATABASE " + source.row("SELECT current_database()") + " SET timezone = 'Europe/Paris'");
        assertThat(run("preview", source, "--table", "days").out()).contains("2024-01-01");
    }

    @Test
    void aTargetThatPublishesAllItsTablesCanBeLoaded() {
        ScratchDatabase target = ScratchDatabase.postgres().execute("CREATE PUBLICATION everything FOR ALL TABLES");
        sync(file("items.csv", "id", "1", "1"), target, "--key", "id").counts(2, 1, 0, 1, 0);
    }

    @Test
    void workersShareOneSnapshotWhileTheSourceIsWritten() throws Exception {
        ScratchDatabase source = ScratchDatabase.postgres()
                .execute(
                        "CREATE TABLE accounts AS SELECT nullif(n, 50) AS id, 100 AS balance,"
                                + " repeat('x', 500) AS padding FROM generate_series(1, 120000) n; CREATE INDEX ON accounts (id)");
        ScratchDatabase target = ScratchDatabase.postgres();
        CompletableFuture<Result> copy =
                CompletableFuture.supplyAsync(() -> sync(source, target, "--threads", "2", "--max-rate", "60000"));
        Random random = new Random(1);
        try (Connection connection = source.connect();
                Statement statement = connection.createStatement()) {
            while (!copy.isDone()) {
                int from = 100 + random.nextInt(50_000);
                statement.execute("UPDATE accounts SET balance = balance + sign(id - 60000) WHERE id IN (" + from + ", "
                        + (120_000 - from) + ")");
            }
        }
        copy.get().counts(120_000, 120_000, 0, 0, 0);
        assertThat(target.row("SELECT count(DISTINCT id), count(*), sum(balance) FROM accounts"))
                .isEqualTo("119999|120000|12000000");
    }

    @Test
    void aTableThatCannotBePlannedStopsTheRunAndSaysHowToCopyTheOthers() {
        ScratchDatabase source =
                ScratchDatabase.postgres().execute("CREATE TABLE a (n int); CREATE TABLE b (other int)");
        ScratchDatabase target = ScratchDatabase.postgres();
        sync(source, target, "--where", "n > 0").exits(1).says("--exclude b");
        assertThat(target.tables()).isEmpty();
    }

    @Test
    void aSecondRoleIsToldWhatToBeGrantedAndThatIsEnough() {
        ScratchDatabase target = ScratchDatabase.postgres().execute("GRANT ALL ON SCHEMA public TO PUBLIC");
        String other = Accounts.with(target, "SELECT");
        Path rows = file("t.csv", "id", "1");
        sync(rows, target).exits(0);

        sync(rows, other, "--into", "u", "--dry-run").exits(1).says("GRANT SELECT, INSERT");
        target.execute(sync(rows, other, "--into", "u").exits(1).err().replaceFirst("(?s).*run: ", ""));
        sync(rows, other, "--into", "u").counts(1, 1, 0, 0, 0);
    }

    @Test
    void aRefreshKnowsWhichCollationsTakeTwoKeysForOne() {
        ScratchDatabase source = ScratchDatabase.postgres()
                .execute("CREATE TABLE t (k text PRIMARY KEY, n int); INSERT INTO t VALUES ('a', 1), ('A', 2)");
        String table = "CREATE TABLE t (k text %s PRIMARY KEY, n int); INSERT INTO t VALUES ('a', 0), ('gone', 0)";
        ScratchDatabase exact = ScratchDatabase.postgres().execute(table.formatted(""));
        sync(source, exact, "--mode", "mirror").counts(2, 2, 1, 0, 0);
        ScratchDatabase blind = ScratchDatabase.postgres()
                .execute("CREATE COLLATION blind (provider = icu, locale = 'und-u-ks-level2', deterministic = false);"
                        + table.formatted("COLLATE blind"));
        sync(source, blind, "--mode", "mirror").exits(3).says("cannot tell this row");
        assertThat(blind.rows("SELECT * FROM t WHERE k = 'a'")).hasSize(1);
    }

    @Test
    void aRunThatStallsInsideItsClaimDoesNotHoldUpItsSuccessor() throws Exception {
        ScratchDatabase target = ScratchDatabase.postgres();
        Path rows = file("t.csv", "id", "1");
        sync(rows, target).exits(0);
        target.execute("""
                CREATE SEQUENCE turns;
                CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM pg_sleep(600) WHERE nextval('turns') = 1; RETURN NEW; END $$;
                CREATE TRIGGER stall AFTER UPDATE ON _millrace_state FOR EACH ROW EXECUTE FUNCTION stall()""");
        CompletableFuture<Result> older = CompletableFuture.supplyAsync(() -> sync(rows, target));
        await().until(() -> target.row("SELECT is_called FROM turns").startsWith("t"));

        CompletableFuture<Result> newer = CompletableFuture.supplyAsync(() -> sync(rows, target));

        newer.get(1, TimeUnit.MINUTES);
        older.get(1, TimeUnit.MINUTES).says("Trying again");
        assertThat(target.rows("TABLE t")).containsExactly("1");
    }
}
